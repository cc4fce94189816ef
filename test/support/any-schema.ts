import * as fc from 'fast-check';

const name = fc.constantFrom('a', 'b', 'type', 'items', 'properties', 'two words', 'é');
const junk = fc.jsonValue({ maxDepth: 1 });
const withOccasionalJunk = (usual) =>
  fc.oneof({ weight: 6, arbitrary: usual }, { weight: 1, arbitrary: junk });
const type = fc.constantFrom('string', 'number', 'integer', 'boolean', 'object', 'array', 'null');

/** Some of the keywords, each sound most of the time. */
function pickKeywords(keywords) {
  const entries = Object.entries(keywords).map(([key, value]) =>
    fc.tuple(fc.constant(key), withOccasionalJunk(value)),
  );
  return fc.array(fc.oneof(...entries), { maxLength: 4 }).map(Object.fromEntries);
}

function createSchemaArbitrary(depth) {
  const leaves = {
    type: fc.oneof(type, fc.array(type, { maxLength: 3 })),
    description: fc.string(),
    enum: fc.array(junk, { maxLength: 3 }),
    const: junk,
    default: junk,
    required: fc.array(name, { maxLength: 2 }),
    minimum: fc.integer(),
    maxLength: fc.constantFrom(3, 20_000),
    format: fc.constantFrom('date', 'uri', 'unheard-of'),
    pattern: fc.constantFrom('x+', '^\\d+$', '^(?=a)\\w+$', '(?P<python>a)', '['),
    $ref: fc.constantFrom(
      '#',
      '#/$defs/a',
      '#/$defs/b',
      '#/properties/a',
      '#/nowhere',
      'other.json',
    ),
  };
  if (depth === 0) return withOccasionalJunk(pickKeywords(leaves));
  const child = createSchemaArbitrary(depth - 1);
  const list = fc.array(child, { maxLength: 3 });
  const properties = fc.dictionary(name, child, { maxKeys: 3 });
  const branches = {
    properties,
    items: fc.oneof(child, list),
    anyOf: list,
    oneOf: list,
    allOf: list,
  };
  return withOccasionalJunk(
    pickKeywords({ ...leaves, ...branches, not: child, additionalProperties: child }),
  );
}

const fields = withOccasionalJunk(fc.dictionary(name, createSchemaArbitrary(2), { maxKeys: 4 }));

/** A tool's input schema as careless servers write them. */
export const anySchema = fc
  .tuple(createSchemaArbitrary(1), fields, fields)
  .map(([root, properties, $defs]) =>
    JSON.parse(JSON.stringify({ ...Object(root), properties, $defs })),
  );
