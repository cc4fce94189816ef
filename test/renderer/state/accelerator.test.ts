import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { getAccelerator } from '../../../src/renderer/state/accelerator.ts';
import { commands } from '../../../src/shared/commands.ts';

test.each([
  ['Shift and a letter', { key: 'F', code: 'KeyF', shiftKey: true }, 'CmdOrCtrl+Shift+F'],
  ['a Dvorak letter', { key: 'k', code: 'KeyV' }, 'CmdOrCtrl+K'],
  ['a Russian letter', { key: 'л', code: 'KeyK' }, 'CmdOrCtrl+K'],
  ['a French digit', { key: '&', code: 'Digit1' }, 'CmdOrCtrl+1'],
  ['a German slash', { key: '/', code: 'Digit7', shiftKey: true }, 'CmdOrCtrl+/'],
  ['plus', { key: '+', code: 'Equal', shiftKey: true }, 'CmdOrCtrl+='],
  ['an arrow', { key: 'ArrowUp', code: 'ArrowUp', altKey: true }, 'CmdOrCtrl+Alt+Up'],
])('Ctrl with %s spells its accelerator', (_, press, accelerator) => {
  expect(getAccelerator({ ...press, ctrlKey: true }, false)).toBe(accelerator);
});

test('on a Mac, Command runs commands and Control keeps its editing keys', () => {
  const press = { key: 'k', code: 'KeyK' };
  expect(getAccelerator({ ...press, metaKey: true }, true)).toBe('CmdOrCtrl+K');
  expect(getAccelerator({ ...press, ctrlKey: true }, true)).not.toBe('CmdOrCtrl+K');
});

test('no two commands share keys, and the manual lists them', () => {
  const manual = readFileSync('docs/shortcuts.md', 'utf8').replace(/ +/g, ' ');
  const keyed = commands.filter(({ accelerator }) => accelerator);
  expect(new Set(keyed.map(({ accelerator }) => accelerator)).size).toBe(keyed.length);
  for (const { title, accelerator } of keyed) {
    expect(manual).toContain(`| ${title} | \`${accelerator.replace('CmdOrCtrl', 'Ctrl')}\` |`);
  }
});
