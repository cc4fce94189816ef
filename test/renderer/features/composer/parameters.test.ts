import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  formatStops,
  NUMBER_PARAMETERS,
  parseParameter,
  parseStops,
  PRESETS,
  usesPreset,
  applyPreset,
} from '../../../../src/renderer/features/composer/parameters.ts';
import { parametersSchema } from '../../../../src/shared/models.ts';

test.each([
  ['temperature', ' 0.7 ', 0.7],
  ['temperature', '0,7', 0.7],
  ['temperature', '.5', 0.5],
  ['temperature', '０．５', 0.5],
  ['temperature', '0', 0],
  ['presencePenalty', '−1', -1],
  ['window', '16,384', 16_384],
  ['window', '16 384', 16_384],
  ['window', '16k', 16_384],
  ['seed', '', undefined],
])('%s typed as "%s" is %s', (key, text, value) => {
  expect(parseParameter(key, text)).toEqual({ value });
});

test.each([
  ['temperature', '2.5', 'Enter a number from 0 to 2.'],
  ['temperature', 'warm', 'Enter a number from 0 to 2.'],
  ['window', '100', 'Enter a whole number from 512 to 2,097,152.'],
  ['topK', '1.5', 'Enter a whole number of at least 0.'],
  ['keepAlive', 'Infinity', 'Enter a number of at least -1.'],
  ['seed', '1e99', 'Enter a whole number.'],
])('%s typed as "%s" is rejected with its range', (key, text, error) => {
  expect(parseParameter(key, text)).toEqual({ error });
});

test('every parsed value passes the parameter schema', async () => {
  const inputText = fc.oneof(fc.string(), fc.double().map(String), fc.integer().map(String));
  await fc.assert(
    fc.property(fc.constantFrom(...Object.keys(NUMBER_PARAMETERS)), inputText, (key, text) => {
      parametersSchema.parse({ [key]: parseParameter(key, text).value });
    }),
  );
});

test('stop sequences round-trip through formatting and parsing', async () => {
  const stop = fc.string({ unit: fc.constantFrom('a', 'n', ' ', '\\', '\n'), minLength: 1 });
  await fc.assert(
    fc.property(fc.array(stop, { minLength: 1 }), (stops) => {
      expect(parseStops(formatStops(stops))).toEqual(stops);
    }),
  );
});

test.each(Object.entries(PRESETS))('%s replaces sampling and keeps the rest', (name, preset) => {
  const parameters = applyPreset({ window: 2048, seed: 9, frequencyPenalty: 1 }, preset);
  expect(parametersSchema.parse(parameters)).toEqual({ window: 2048, ...preset });
  expect(Object.keys(PRESETS).filter((key) => usesPreset(parameters, PRESETS[key]))).toEqual([
    name,
  ]);
});
