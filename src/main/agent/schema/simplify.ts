import type { JsonObject } from '../../../shared/tools.ts';
import { isObject, mapValues } from '../../../shared/json.ts';
import { resolveReference } from './repair.ts';

/** The part of JSON Schema that every model host keeps and accepts. */
export type SimpleSchema = {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  anyOf?: SimpleSchema[];
  properties?: Record<string, SimpleSchema>;
  required?: string[];
  items?: SimpleSchema;
};

const MAX_DEPTH = 8;
/** How often one path may pass through the same reference. */
const MAX_RECURSION = 2;
/** References multiply, so inlining stops after this many nodes. */
const MAX_INLINED_NODES = 400;
const ANY_TYPE = ['string', 'number', 'boolean', 'object', 'array', 'null'];
/** Constraints that hosts drop or reject. They go in the description, and Satchel enforces them. */
const CONSTRAINT_LABELS = {
  default: 'default',
  minimum: 'at least',
  maximum: 'at most',
  exclusiveMinimum: 'above',
  exclusiveMaximum: 'below',
  multipleOf: 'multiple of',
  minLength: 'min length',
  maxLength: 'max length',
  minItems: 'min items',
  maxItems: 'max items',
  uniqueItems: 'unique items',
  format: 'format',
  pattern: 'pattern',
};

interface Traversal {
  root: JsonObject;
  count: { nodes: number };
  depth: number;
  references: unknown[];
}

const MAX_CONSTRAINTS_LENGTH = 200;
/** Ours may hold brackets, as a pattern does. An author's own short note counts too. */
const TRAILING_CONSTRAINTS = new RegExp(
  `\\((?:(?:${Object.values(CONSTRAINT_LABELS).join('|')}) .+|[^()]{1,80})\\)$`,
);

function toArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function merge(base: JsonObject, extra: JsonObject): JsonObject {
  const merged = { ...base, ...extra };
  if (isObject(base.properties) && isObject(extra.properties)) {
    merged.properties = { ...base.properties, ...extra.properties };
  }
  merged.required = [...new Set([...toArray(base.required), ...toArray(extra.required)])];
  return merged;
}

/** Folds `$ref` and `allOf` into the node, and adds the references it followed to `walk`. */
function flatten(node: unknown, traversal: Traversal): JsonObject {
  if (!isObject(node)) return {};
  traversal.count.nodes++;
  const { $ref, allOf, ...own } = node;
  const parts = [...toArray(allOf)];
  const target = resolveReference(traversal.root, $ref);
  if (target) {
    const passes = traversal.references.filter((reference) => reference === $ref).length;
    const hasRoom = passes < MAX_RECURSION && traversal.count.nodes < MAX_INLINED_NODES;
    traversal.references = [...traversal.references, $ref];
    parts.push(hasRoom ? target : { type: target.type });
  }
  return [...parts.map((part) => flatten(part, traversal)), own].reduce(merge);
}

function buildDescription(node: JsonObject): string | undefined {
  const rules = Object.entries(CONSTRAINT_LABELS).flatMap(([key, words]) => {
    const value = node[key];
    const isVacuous = typeof value === 'number' && Math.abs(value) >= Number.MAX_SAFE_INTEGER;
    if (value === undefined || value === null || isVacuous) return [];
    const isLiteral = key !== 'default' && typeof value === 'string';
    return [`${words} ${isLiteral ? value : JSON.stringify(value)}`];
  });
  const valueType =
    isObject(node.additionalProperties) && toArray(node.additionalProperties.type).join(' or ');
  if (valueType) rules.push(`any keys, with ${valueType} values`);
  const suffix = rules.length > 0 ? `(${rules.join(', ')})` : '';
  return [node.description, suffix].filter(Boolean).join(' ').trim() || undefined;
}

/** The constraints at the end of a description. */
export function findConstraints(description: string): string | undefined {
  return TRAILING_CONSTRAINTS.exec(description.slice(-MAX_CONSTRAINTS_LENGTH))?.[0];
}

function getJsonType(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

function getTypes(node: JsonObject, values: unknown[]): string[] {
  if (Array.isArray(node.type)) return node.type;
  if (values.length > 0) return [...new Set(values.map(getJsonType))];
  if (node.properties) return ['object'];
  return node.items || node.prefixItems ? ['array'] : ANY_TYPE;
}

function getAlternatives(node: JsonObject): unknown[] {
  return [...toArray(node.anyOf), ...toArray(node.oneOf)].filter((choice) => choice !== false);
}

function rewriteFields(node: JsonObject, traversal: Traversal): SimpleSchema {
  const allowed = Object.entries(node.properties ?? {}).filter(([, field]) => field !== false);
  const required = toArray(node.required).map(String);
  const undeclared = required.filter((name) => !allowed.some(([key]) => key === name));
  const fields = Object.fromEntries([...allowed, ...undeclared.map((name) => [name, true])]);
  if (Object.keys(fields).length === 0) return {};
  const properties = mapValues(fields, (field) => rewrite(field, traversal));
  return required.length > 0 ? { properties, required } : { properties };
}

function rewrite(original: unknown, parent: Traversal): SimpleSchema {
  const traversal = { ...parent, depth: parent.depth + 1 };
  const node = flatten(original, traversal);
  const goesDeeper = traversal.depth < MAX_DEPTH;
  const description = buildDescription(node);
  const alternatives = getAlternatives(node);
  if (alternatives.length > 0 && !node.properties && goesDeeper) {
    const inherited = node.type ? [{ type: node.type }] : [];
    const anyOf = alternatives.map((choice) =>
      rewrite({ allOf: [...inherited, choice] }, traversal),
    );
    return { anyOf, ...(description && { description }) };
  }
  const values = 'const' in node ? [node.const] : toArray(node.enum);
  const types = getTypes(node, values);
  const schema: SimpleSchema = { type: types.length === 1 ? types[0] : types };
  if (description) schema.description = description;
  if (values.length > 0) return { ...schema, enum: values };
  if (!goesDeeper) return schema;
  if (types.includes('object')) Object.assign(schema, rewriteObject(node, traversal));
  if (types.includes('array') && types !== ANY_TYPE) {
    schema.items = rewrite(node.prefixItems ? { anyOf: node.prefixItems } : node.items, traversal);
  }
  return schema;
}

/** The fields of an object's alternatives become optional fields of the object itself. */
function rewriteObject(node: JsonObject, traversal: Traversal): SimpleSchema {
  const choices = new Map<string, unknown[]>();
  for (const alternative of getAlternatives(node)) {
    for (const [name, field] of Object.entries(flatten(alternative, traversal).properties ?? {})) {
      choices.set(name, [...(choices.get(name) ?? []), field]);
    }
  }
  const properties = mapValues(Object.fromEntries(choices), (anyOf) =>
    anyOf.length === 1 ? anyOf[0] : { anyOf },
  );
  return rewriteFields(merge({ properties }, node), traversal);
}

/** Expresses a repaired schema in keywords that every host preserves. */
export function simplifySchema(repaired: JsonObject): SimpleSchema {
  const traversal = { root: repaired, count: { nodes: 0 }, depth: 0, references: [] };
  return {
    type: 'object',
    properties: {},
    ...rewriteObject(flatten(repaired, traversal), traversal),
  };
}

/** The same schema with each description changed, or dropped where `change` gives none. */
export function mapDescriptions(
  schema: SimpleSchema,
  change: (description: string) => string | undefined,
): SimpleSchema {
  const { description, ...next }: SimpleSchema = schema;
  const changed = description && change(description);
  if (next.anyOf) next.anyOf = next.anyOf.map((choice) => mapDescriptions(choice, change));
  if (next.items) next.items = mapDescriptions(next.items, change);
  if (next.properties) {
    next.properties = mapValues(next.properties, (field) => mapDescriptions(field, change));
  }
  return changed ? { ...next, description: changed } : next;
}
