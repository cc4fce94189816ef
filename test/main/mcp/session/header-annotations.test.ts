import { expect, test } from 'vitest';
import { hasValidHeaderAnnotations } from '../../../../src/main/mcp/session/header-annotations.ts';

const createAnnotatedSchema = (name, type = 'string') => ({ type, 'x-mcp-header': name });

test.each([
  [
    true,
    {
      a: createAnnotatedSchema('Zone'),
      b: { properties: { c: createAnnotatedSchema('Count', 'integer') } },
    },
  ],
  [true, { 'x-mcp-header': { type: 'object', default: createAnnotatedSchema('') } }],
  [false, { a: createAnnotatedSchema('Two words') }],
  [false, { a: createAnnotatedSchema('Zone'), b: createAnnotatedSchema('zone') }],
  [false, { a: createAnnotatedSchema('Share', 'number') }],
  [false, { a: { items: createAnnotatedSchema('Item') } }],
  [false, { a: { anyOf: [{ properties: { b: createAnnotatedSchema('Zone') } }] } }],
])('header annotations are valid (%s) in %j', (valid, properties) => {
  expect(hasValidHeaderAnnotations({ properties })).toBe(valid);
});
