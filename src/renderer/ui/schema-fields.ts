type Schema = Record<string, unknown>;

const MAX_REFERENCE_DEPTH = 8;

export interface Choice {
  value: unknown;
  label: string;
}

export interface SchemaField {
  name: string;
  label: string;
  description?: string;
  required: boolean;
  /** A type without a dedicated control is entered as JSON. */
  kind: 'text' | 'number' | 'integer' | 'flag' | 'choice' | 'choices' | 'json';
  choices: Choice[];
  schema: Schema;
}

/** The value of a control: text, a checkbox state, or the indexes of the selected choices. */
export type Entry = string | boolean | number[];

const BOOLEAN_CHOICES = [
  { value: true, label: 'Yes' },
  { value: false, label: 'No' },
];

function asSchema(value: unknown): Schema {
  const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isObject ? (value as Schema) : {};
}

function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function asText(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** Follows local references, and unwraps "this or null" and a lone `allOf`. */
function resolveSchema(value: unknown, root: Schema, depth = 0): Schema {
  const { $ref, ...schema } = asSchema(value);
  if (depth === MAX_REFERENCE_DEPTH) return schema;
  if (typeof $ref === 'string' && $ref.startsWith('#/')) {
    const path = $ref.split('/').slice(1);
    const target = path.reduce((parent: unknown, key) => asSchema(parent)[key], root);
    return { ...resolveSchema(target, root, depth + 1), ...schema };
  }
  const { anyOf, oneOf, allOf, ...own } = schema;
  const branches = asList(anyOf ?? oneOf ?? allOf).filter((one) => asSchema(one).type !== 'null');
  return branches.length === 1
    ? { ...resolveSchema(branches[0], root, depth + 1), ...own }
    : schema;
}

function createChoice(value: unknown, title?: unknown): Choice {
  return { value, label: asText(title) ?? asText(value) ?? JSON.stringify(value) };
}

function getChoices(schema: Schema): Choice[] {
  if ('const' in schema) return [createChoice(schema.const, schema.title)];
  const titles = asList(schema.enumNames);
  const listed = asList(schema.enum).map((value, index) => createChoice(value, titles[index]));
  if (listed.length > 0) return listed;
  const branches = asList(schema.oneOf ?? schema.anyOf).map(asSchema);
  const allConstant = branches.every((branch) => 'const' in branch);
  return allConstant ? branches.map((branch) => createChoice(branch.const, branch.title)) : [];
}

function getControl(
  schema: Schema,
  root: Schema,
  required: boolean,
): Pick<SchemaField, 'kind' | 'choices'> {
  const choices = getChoices(schema);
  if (choices.length > 0) return { kind: 'choice', choices };

  const types = [schema.type].flat().filter((type) => type !== 'null');
  const type = types.length === 1 ? types[0] : undefined;
  if (type === 'string') return { kind: 'text', choices };
  if (type === 'number' || type === 'integer') return { kind: type, choices };
  if (type === 'boolean') {
    // A checkbox cannot represent an unset value.
    const alwaysSet = required || typeof schema.default === 'boolean';
    return alwaysSet ? { kind: 'flag', choices } : { kind: 'choice', choices: BOOLEAN_CHOICES };
  }
  const items = type === 'array' ? getChoices(resolveSchema(schema.items, root)) : [];
  return { kind: items.length > 0 ? 'choices' : 'json', choices: items };
}

/** Returns one field per property. `root` comes from a server and may be malformed. */
export function getSchemaFields(root: Schema): SchemaField[] {
  const object = resolveSchema(root, root);
  const requiredNames = new Set(asList(object.required));
  return Object.entries(asSchema(object.properties)).map(([name, property]) => {
    const schema = resolveSchema(property, root);
    const required = requiredNames.has(name);
    const label = asText(schema.title) ?? name;
    const description = asText(schema.description);
    return { name, label, description, required, schema, ...getControl(schema, root, required) };
  });
}

export function getDefaultEntry({ kind, choices, schema }: SchemaField): Entry {
  const defaultValue = 'const' in schema ? schema.const : schema.default;
  if (kind === 'flag') return defaultValue === true;
  if (kind === 'choice' || kind === 'choices') {
    const selected = kind === 'choice' ? [defaultValue] : asList(defaultValue);
    return choices.flatMap(({ value }, index) => (selected.includes(value) ? [index] : []));
  }
  if (defaultValue === undefined || defaultValue === null) return '';
  return kind !== 'json' && typeof defaultValue === 'string'
    ? defaultValue
    : JSON.stringify(defaultValue);
}
