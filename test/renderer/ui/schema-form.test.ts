import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getDefaultEntry, getSchemaFields } from '../../../src/renderer/ui/schema-fields.ts';
import { readEntry } from '../../../src/renderer/ui/schema-values.ts';

const createField = (schema, rest = {}) =>
  getSchemaFields({ properties: { x: schema }, required: ['x'], ...rest })[0];

test('references and nullable unions get the control of the type inside', () => {
  const $defs = { Size: { enum: ['s', 'm'] } };
  expect(createField({ anyOf: [{ $ref: '#/$defs/Size' }, { type: 'null' }] }, { $defs }).kind).toBe(
    'choice',
  );
  expect(createField({ type: ['integer', 'null'] }).kind).toBe('integer');
  expect(createField({ anyOf: [{ type: 'string' }, { type: 'number' }] }).kind).toBe('json');
  expect(createField({ $ref: '#/properties/x' }).kind).toBe('json');
});

test('choices show their titles and give their values, typed', () => {
  const speed = createField({
    oneOf: [
      { const: 1, title: 'Slow' },
      { const: 2, title: 'Fast' },
    ],
    default: 2,
  });
  expect(speed.choices.map(({ label }) => label)).toEqual(['Slow', 'Fast']);
  expect(readEntry(speed, getDefaultEntry(speed))).toEqual({ value: 2 });

  const tags = createField({ type: 'array', items: { enum: ['a', 'b', 'c'] }, maxItems: 2 });
  expect(readEntry(tags, [2, 0])).toEqual({ value: ['a', 'c'] });
  expect(readEntry(tags, [0, 1, 2])).toEqual({ error: 'At most 2.' });
});

test.each([
  [{ type: 'string' }, ' 042', { value: ' 042' }],
  [{ type: 'number' }, ' -1.5 ', { value: -1.5 }],
  [{ type: 'number' }, ' ', { error: 'Fill this in.' }],
  [{ type: 'number' }, '1,5', { error: 'Enter a number.' }],
  [{ type: 'integer' }, '1.5', { error: 'Enter a whole number.' }],
  [{ type: 'integer', minimum: 1 }, '0', { error: 'At least 1.' }],
  [{ type: 'string', format: 'email' }, 'nobody', { error: 'Enter an email address.' }],
  [{ type: 'array' }, '{}', { error: 'Enter a list, in square brackets.' }],
  [{ type: 'object' }, '{"a": [1]}', { value: { a: [1] } }],
])('%j reads %j as %j', (schema, text, reading) => {
  expect(readEntry(createField(schema), text)).toEqual(reading);
});

test('optional fields that were not touched are left out, booleans too', () => {
  const properties = { a: { type: 'string' }, b: { type: 'boolean' }, c: { enum: [1] }, d: true };
  const readings = getSchemaFields({ properties }).map((one) =>
    readEntry(one, getDefaultEntry(one)),
  );
  expect(readings).toEqual([{}, {}, {}, {}]);
});

test('a malformed schema still gives one readable field for each property', async () => {
  const keywords = [
    'type',
    'enum',
    'enumNames',
    'oneOf',
    'anyOf',
    'items',
    '$ref',
    'default',
    'const',
    'title',
  ];
  const property = fc.dictionary(
    fc.constantFrom(...keywords),
    fc.oneof(fc.jsonValue(), fc.constantFrom('array', 'string', 'number')),
  );
  await fc.assert(
    fc.property(property, (schema) => {
      const created = createField(schema);
      expect(created.label).toBeTypeOf('string');
      expect(Object.keys(readEntry(created, getDefaultEntry(created)))).toHaveLength(1);
    }),
  );
});
