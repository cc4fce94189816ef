import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const css = readFileSync('src/renderer/theme.css', 'utf8');
const [light, dark] = css.split('@media (prefers-color-scheme: dark)').map((part) => {
  const colours = [...part.matchAll(/--color-([\w-]+): #(\w+);/g)];
  return Object.fromEntries(colours.map(([, name, hex]) => [name, [...Buffer.from(hex, 'hex')]]));
});

function blendColors(base, [red, green, blue, alpha = 255]) {
  return [red, green, blue].map((top, index) => base[index] + ((top - base[index]) * alpha) / 255);
}

function getLuminance(colour) {
  const toLinear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = colour.map((value) => toLinear(value / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function getContrast(a, b) {
  const ratio = (getLuminance(a) + 0.05) / (getLuminance(b) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

test.each(Object.entries({ light, dark }))('all text meets WCAG AA in the %s theme', (_, theme) => {
  const tones = ['accent', 'success', 'warning', 'danger'];
  const tints = ['hover', 'selected', ...tones.map((tone) => `${tone}-soft`)];
  for (const surface of ['canvas', 'sunken', 'raised']) {
    for (const tint of [surface, ...tints]) {
      for (const text of ['ink', 'muted', ...tones]) {
        const ratio = getContrast(theme[text], blendColors(theme[surface], theme[tint]));
        expect.soft(ratio, `${text} on ${tint} over ${surface}`).toBeGreaterThanOrEqual(4.5);
      }
    }
    expect(getContrast(theme.control, theme[surface])).toBeGreaterThanOrEqual(3);
  }
  expect(getContrast(theme['on-accent'], theme.accent)).toBeGreaterThanOrEqual(4.5);
});
