import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fillFields } from '../../src/shared/server-candidates.ts';

const createField = (token, rest = {}) => ({
  token,
  label: token,
  kind: 'text',
  required: true,
  ...rest,
});
const createCandidate = (args, fields) => ({
  draft: { launch: { kind: 'stdio', command: 'go', args, env: {} } },
  fields,
});

test('a value arrives as it was typed, even one that looks like a token or a pattern', async () => {
  const input = fc.string({
    unit: fc.constantFrom('${B}', '$&', '$1', '"', '\\', 'a b'),
    minLength: 1,
  });
  await fc.assert(
    fc.property(input, (value) => {
      const both = createCandidate(['x=${A}', '${B}'], [createField('${A}'), createField('${B}')]);
      expect(fillFields(both, { '${A}': value, '${B}': 'b' }).launch.args).toEqual([
        `x=${value}`,
        'b',
      ]);
    }),
  );
});

test('an empty optional field removes its option too, and an empty required one stays visible', () => {
  const fields = [
    createField('${A}', { required: false, flag: '-a' }),
    createField('${B}', { required: false }),
    createField('${C}'),
  ];
  const { args } = fillFields(
    createCandidate(['-a', '${A}', '--b=${B}', '-a', '${C}'], fields),
  ).launch;
  expect(args).toEqual(['-a', '${C}']);
});
