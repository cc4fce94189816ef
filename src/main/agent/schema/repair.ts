import { unescape } from 'node:querystring';
import type { JsonObject } from '../../../shared/tools.ts';
import { isObject, mapValues } from '../../../shared/json.ts';

const MAX_DEPTH = 64;
const TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null'];
const ONE_SCHEMA =
  /^(items|contains|not|if|then|else|propertyNames|additionalProperties|unevaluated(Items|Properties))$/;
const SCHEMA_LIST = /^(anyOf|oneOf|allOf|prefixItems)$/;
const SCHEMA_MAP = /^(properties|patternProperties|dependentSchemas)$/;
const NUMERIC =
  /^((min|max)(imum|Length|Items|Properties|Contains)|exclusiveM(in|ax)imum|multipleOf)$/;
const TEXTUAL = /^(description|title|pattern|format)$/;

function findAnchor(node: unknown, anchor: string, depth = 0): JsonObject | undefined {
  if (typeof node !== 'object' || node === null || depth > MAX_DEPTH) return undefined;
  if (isObject(node) && (node.$anchor === anchor || node.$id === `#${anchor}`)) return node;
  return Object.values(node)
    .map((child) => findAnchor(child, anchor, depth + 1))
    .find(Boolean);
}

/** Follows a reference inside the same schema. Nothing is ever fetched. */
export function resolveReference(root: JsonObject, reference: unknown): JsonObject | undefined {
  if (typeof reference !== 'string' || !reference.startsWith('#')) return undefined;
  const [anchor, ...steps] = unescape(reference.slice(1)).split('/');
  if (anchor) return findAnchor(root, anchor);
  let node: unknown = root;
  for (const step of steps) {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    if (typeof node !== 'object' || node === null || !Object.hasOwn(node, key)) return undefined;
    node = (node as JsonObject)[key];
  }
  return isObject(node) ? node : undefined;
}

/** Converts keywords of older drafts and OpenAPI. */
function upgradeKeywords(node: JsonObject): JsonObject {
  const next = { ...node };
  if (Array.isArray(node.items)) {
    next.prefixItems = node.items;
    next.items = node.additionalItems;
  }
  if (node.exclusiveMinimum === true) next.exclusiveMinimum = node.minimum;
  if (node.exclusiveMaximum === true) next.exclusiveMaximum = node.maximum;
  if (node.nullable === true && node.type) next.type = [node.type, 'null'].flat();
  const flagged = Object.entries(isObject(node.properties) ? node.properties : {})
    .filter(([, property]) => isObject(property) && property.required === true)
    .map(([name]) => name);
  next.required = [...(Array.isArray(node.required) ? node.required : []), ...flagged];
  return next;
}

function repairKeyword(key: string, value: unknown, repair: (node: unknown) => unknown): unknown {
  if (ONE_SCHEMA.test(key)) return value === undefined ? undefined : repair(value);
  if (SCHEMA_MAP.test(key)) return isObject(value) ? mapValues(value, repair) : undefined;
  if (SCHEMA_LIST.test(key))
    return Array.isArray(value) ? omitIfEmpty(value.map(repair)) : undefined;
  if (NUMERIC.test(key)) return Number.isFinite(value) ? value : undefined;
  if (TEXTUAL.test(key)) return typeof value === 'string' ? value : undefined;
  if (key === 'type') return omitIfEmpty(TYPES.filter((type) => [value].flat().includes(type)));
  if (key === 'enum') return Array.isArray(value) ? omitIfEmpty(value) : undefined;
  if (key === 'required') return omitIfEmpty(toUniqueStrings(value));
  if (key === 'uniqueItems') return value === true || undefined;
  if (key === 'dependentRequired')
    return isObject(value) ? mapValues(value, toUniqueStrings) : undefined;
  if (key === 'dependencies' && isObject(value)) {
    return mapValues(value, (entry) =>
      Array.isArray(entry) ? toUniqueStrings(entry) : repair(entry),
    );
  }
  return ['const', 'default', '$ref'].includes(key) ? value : undefined;
}

function toUniqueStrings(value: unknown): string[] {
  return Array.isArray(value) ? [...new Set(value.filter((name) => typeof name === 'string'))] : [];
}

function omitIfEmpty<Item>(list: Item[]): Item[] | undefined {
  return list.length > 0 ? list : undefined;
}

/**
 * The schema in draft 2020-12 with every sound rule kept and every malformed one dropped, so that
 * one mistake by a server's author neither disables a tool nor switches its other checks off.
 * `type` is always a list, and every reference points into the root's `$defs`.
 */
export function repairSchema(root: JsonObject): JsonObject {
  const targets = new Map<JsonObject, number>();

  function repair(node: unknown, depth: number): JsonObject | boolean {
    if (node === false) return false;
    if (!isObject(node) || depth > MAX_DEPTH) return true;
    const { $defs: _defs, definitions: _definitions, $ref, ...rules } = upgradeKeywords(node);
    const entries = Object.entries(rules).map(([key, value]) => [
      key,
      repairKeyword(key, value, (child) => repair(child, depth + 1)),
    ]);
    const target = resolveReference(root, $ref);
    if (target) {
      if (!targets.has(target)) targets.set(target, targets.size);
      entries.push(['$ref', `#/$defs/${targets.get(target)}`]);
    }
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  const repaired = repair(root, 0) as JsonObject;
  const $defs: JsonObject = {};
  // The map grows while it is walked, as targets refer to further ones.
  for (const [target, index] of targets) $defs[index] = repair(target, 0);
  return { ...repaired, $defs };
}
