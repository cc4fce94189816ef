import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchTemplate } from '../../../src/main/servers/match-template.ts';

const TOKENS = ['${A}', '${B}'];

test('the values that are found fill the template to the same text', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', ':', '/') });
  await fc.assert(
    fc.property(text, text, text, text, text, (prefix, a, separator, b, suffix) => {
      const filled = prefix + a + separator + b + suffix;
      const values = matchTemplate(`${prefix}\${A}${separator}\${B}${suffix}`, TOKENS, filled);
      expect(prefix + values['${A}'] + separator + values['${B}'] + suffix).toBe(filled);
    }),
  );
});

test.each(['key=1;', '--key=1', '--key=1;x', ''])('%j does not match other fixed text', (text) => {
  expect(matchTemplate('--key=${A};', TOKENS, text)).toBeUndefined();
});
