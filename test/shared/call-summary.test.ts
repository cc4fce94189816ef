import { expect, test } from 'vitest';
import { summarizeCalls } from '../../src/shared/call-summary.ts';

function createCall(name, effect, fields = {}) {
  const result = { content: [], isError: fields.state !== undefined };
  const tool = { serverId: 'kit', name };
  return { type: 'call', tool, effect, arguments: {}, state: 'done', result, ...fields };
}

test.each([
  [[], 'No tool was used, so nothing was changed.'],
  [[createCall('find', 'read')], 'Nothing was changed.'],
  [[createCall('move', 'write'), createCall('move', 'write')], 'Changed with move (2 calls).'],
  [[createCall('edit', 'write', { arguments: { dryRun: true } })], 'Nothing was changed.'],
  [[createCall('move', 'write', { state: 'done' })], 'Nothing was changed. Failed: move.'],
  [[createCall('move', 'write', { state: 'invalid' })], 'Nothing was changed. Failed: move.'],
  [[createCall('move', 'write', { state: 'denied' })], 'Nothing was changed. Not run: move.'],
  [
    [createCall('pay', 'write', { state: 'done', isUnconfirmed: true })],
    'No change was confirmed. Ran, with no word on changes: pay. Failed: pay.',
  ],
  [[createCall('poke')], 'No change was confirmed. Ran, with no word on changes: poke.'],
  [
    [createCall('move', 'write', { state: 'stopped', result: undefined })],
    'No change was confirmed. Ran, with no word on changes: move.',
  ],
])('case %# is summarized from the results, whatever the text claims', (calls, expected) => {
  const parts = [...calls, { type: 'text', text: 'I moved it.' }];
  expect(summarizeCalls({ parts, stats: { hadServerTools: true } }).text).toBe(expected);
});

test('a chat without servers has no summary', () => {
  expect(summarizeCalls({ parts: [{ type: 'text', text: 'Hello.' }] })).toBeUndefined();
});
