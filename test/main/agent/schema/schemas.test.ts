import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildStepFormat } from '../../../../src/main/agent/decoding/step-format.ts';
import { repairSchema } from '../../../../src/main/agent/schema/repair.ts';
import { getValidator } from '../../../../src/main/agent/schema/validator.ts';
import { checkArguments } from '../../../../src/main/agent/schema/arguments.ts';
import { toModelTool, exposeTools } from '../../../../src/main/agent/schema/exposed-tools.ts';
import { anySchema } from '../../../support/any-schema.ts';
import { validateChatRequest } from '../../../support/ollama-request-validation.ts';
import { createTool } from '../fixture.ts';

const exposeTool = (inputSchema) =>
  exposeTools([createTool('t', {}, '', { inputSchema })], true)[0];
const exposeFields = (properties, rest = {}) => exposeTool({ type: 'object', properties, ...rest });
const isValid = async (exposed, args) => (await checkArguments(exposed, args)).valid;

test('rules that hosts drop reach the model in words, and are enforced', async () => {
  const exposed = exposeFields({
    kind: { const: 'draft' },
    copies: { type: 'integer', description: 'Copies', maximum: 9, default: 2 },
    size: { oneOf: [{ type: 'number' }, { enum: ['A4'] }] },
  });

  expect(exposed.parameters.properties).toEqual({
    kind: { type: 'string', enum: ['draft'] },
    copies: { type: 'integer', description: 'Copies (default 2, at most 9)' },
    size: { anyOf: [{ type: 'number' }, { type: 'string', enum: ['A4'] }] },
  });
  expect(await isValid(exposed, { kind: 'draft', copies: 9 })).toBe(true);
  expect(await checkArguments(exposed, { copies: 10 })).toEqual({
    valid: false,
    validationError: '"copies" must be <= 9',
  });
});

test('references are inlined to a limit, and unused definitions cost nothing', async () => {
  const node = {
    type: 'object',
    properties: { id: { type: 'integer' }, next: { $ref: '#/definitions/a%20node' } },
  };
  const fields = { list: { $ref: '#/definitions/a%20node' } };
  const lean = exposeFields(fields, { definitions: { 'a node': node } });
  const padded = exposeFields(fields, { definitions: { 'a node': node, spare: node } });

  expect(lean.parameters.properties.list.properties.next.properties.next).toEqual({
    type: 'object',
  });
  expect(padded.tokens).toBe(lean.tokens);
  expect(await isValid(lean, { list: { next: { next: { next: { id: 1.5 } } } } })).toBe(false);
});

test('references that multiply stay small', () => {
  const level = (n) => ({
    allOf: Array(8).fill({
      properties: { a: { $ref: `#/$defs/${n + 1}` } },
      $ref: `#/$defs/${n + 1}`,
    }),
  });
  const $defs = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [n, level(n)]));

  expect(exposeFields({ a: { $ref: '#/$defs/0' } }, { $defs }).tokens).toBeLessThan(5000);
});

test('a malformed rule neither disables a tool nor switches its other rules off', async () => {
  const exposed = exposeFields({
    anything: true,
    empty: { type: 'object', properties: [] },
    lost: { $ref: '#/gone' },
    age: { type: 'integer', required: true, minimum: 0, exclusiveMinimum: true },
    pair: { type: 'array', items: [{ type: 'string' }, { type: 'boolean' }] },
  });

  expect(
    await isValid(exposed, { anything: [1], empty: {}, lost: 1, age: 1, pair: ['a', true] }),
  ).toBe(true);
  for (const args of [{}, { age: 0 }, { age: 1, pair: ['a', 'b'] }]) {
    expect(await isValid(exposed, args)).toBe(false);
  }
});

test('anchors and odd names in references are followed, and cents are multiples of 0.01', async () => {
  const $defs = {
    'a+b': { type: 'integer' },
    price: { $anchor: 'price', type: 'number', multipleOf: 0.01 },
  };
  const exposed = exposeFields(
    { sum: { $ref: '#/$defs/a+b' }, price: { $ref: '#price' } },
    { $defs },
  );

  expect(await isValid(exposed, { sum: 1, price: 19.99 })).toBe(true);
  expect(await isValid(exposed, { sum: 'one' })).toBe(false);
  expect(await isValid(exposed, { price: 'dear' })).toBe(false);
});

test('patterns and lengths are enforced here and never reach a grammar', async () => {
  const note = { type: 'string', maxLength: 20_000, pattern: '(?=.*\\d)' };
  const exposed = exposeFields({ a: { properties: { b: { properties: { note } } } } });

  expect(JSON.stringify(buildStepFormat({ tools: [exposed], canAnswer: true }))).not.toMatch(
    /pattern|20000/,
  );
  expect(await isValid(exposed, { a: { b: { note: 'no digit' } } })).toBe(false);
});

test('a pattern that would take for ever fails the call instead of hanging', async () => {
  const exposed = exposeFields({ word: { type: 'string', pattern: '^(a+)+$' } });

  expect((await checkArguments(exposed, { word: `${'a'.repeat(60)}!` })).validationError).toMatch(
    /timed out/,
  );
  expect(await isValid(exposed, { word: 'aaa' })).toBe(true);
});

test.each(['anyOf', 'oneOf', 'allOf'])(
  'references that double under %s leave few errors, and the same verdicts',
  async (keyword) => {
    const twice = (level) => [0, 1].map(() => ({ $ref: `#/$defs/${level + 1}` }));
    const levels = Array.from({ length: 12 }, (_, level) => ({ [keyword]: twice(level) }));
    const $defs = Object.fromEntries([...levels, { type: 'string' }].entries());
    const validate = await getValidator(repairSchema({ $ref: '#/$defs/0', $defs }));

    expect(validate('text')).toBe(keyword !== 'oneOf');
    expect(validate(1)).toBe(false);
    expect(validate.errors.length).toBeLessThan(200);
  },
);

test.each([
  [{ type: 'string' }, '0042', '0042'],
  [{ type: 'string' }, 42, '42'],
  [{ type: 'integer' }, '42', 42],
  [{ type: 'boolean' }, 'True', true],
  [{ type: 'array', items: { type: 'number' } }, '[1, "2"]', [1, 2]],
  [{ type: ['string', 'number'] }, '42', '42'],
  [{ enum: ['North', 'South'] }, 'north', 'North'],
  [{ type: 'number' }, null, undefined],
])('for %j, %j is read as %j', async (field, input, expected) => {
  const exposed = exposeFields({ field, other: { type: 'integer' } });

  expect((await checkArguments(exposed, { field: input, other: '1' })).arguments).toEqual({
    field: expected,
    other: 1,
  });
});

test.each([
  [{ type: 'number' }, null],
  [{ type: 'number' }, ''],
  [{ type: 'integer' }, '0042'],
  [{ type: 'integer' }, '2.5'],
  [{ type: 'integer' }, '12345678901234567890'],
  [{ type: 'boolean' }, 'yes'],
  [{ type: 'array' }, 'a, b'],
])('for a required %j, %j is rejected', async (field, input) => {
  expect(await isValid(exposeFields({ field }, { required: ['field'] }), { field: input })).toBe(
    false,
  );
});

test('any schema becomes one that Ollama takes, and one that arguments can be checked against', async () => {
  const model = { capabilities: ['completion', 'tools'] };
  await fc.assert(
    fc.asyncProperty(anySchema, async (schema) => {
      const exposed = exposeTool(schema);
      const body = {
        tools: [{ function: toModelTool(exposed) }],
        format: buildStepFormat({ tools: [exposed], canAnswer: true }),
      };
      expect(validateChatRequest(body, model)).toBeUndefined();
      // A schema that is nothing but a reference to itself has no meaning to check against.
      const { validationError = '' } = await checkArguments(exposed, { a: 1 });
      expect(validationError).not.toMatch(/could not be checked \((?!Maximum call stack)/);
    }),
    { numRuns: 200 },
  );
});
