import { isObject } from '../../../shared/json.ts';
import type { CellValue } from '../../../shared/tables.ts';
import type { JsonObject } from '../../../shared/tools.ts';
import { assertTableSize, type Records } from './records.ts';

const MAX_DEPTH = 5;
/** Tools often put a line such as "Found 20 results:" before or after the JSON. */
const MAX_CAPTION_LENGTH = 200;
const MIN_VALID_LINE_RATIO = 0.9;

/** Keeps the digits of integers that a double cannot represent. */
function reviveLongInteger(_key: string, value: unknown, context?: { source?: string }): unknown {
  return typeof value === 'number' && /^-?\d{16,}$/.test(context?.source ?? '')
    ? context?.source
    : value;
}

function parseJsonLosslessly(text: string): unknown {
  try {
    // A reviver makes parsing several times slower.
    return JSON.parse(text, /\d{16}/.test(text) ? reviveLongInteger : undefined);
  } catch {
    return undefined;
  }
}

function findLists(value: unknown, path: string[]): { path: string[]; objects: JsonObject[] }[] {
  if (Array.isArray(value)) {
    const objects = value.filter((item) => item !== null);
    return objects.length > 0 && objects.every(isObject) ? [{ path, objects }] : [];
  }
  if (!isObject(value) || path.length === MAX_DEPTH) return [];
  return Object.entries(value).flatMap(([key, child]) => findLists(child, [...path, key]));
}

function flattenObjects(objects: JsonObject[], warnings: string[]): Records {
  const indexByPath = new Map<string, number>();
  const parentPaths = new Set<string>();
  function addCells(row: CellValue[], object: JsonObject, prefix: string, depth: number): void {
    for (const [key, value] of Object.entries(object)) {
      const path = prefix + key;
      if (isObject(value) && depth < MAX_DEPTH) {
        parentPaths.add(path);
        addCells(row, value, `${path}\0`, depth + 1);
        continue;
      }
      const index = indexByPath.get(path) ?? indexByPath.size;
      assertTableSize(objects.length, index + 1);
      indexByPath.set(path, index);
      const isCell = value === null || typeof value === 'string' || typeof value === 'number';
      row[index] = isCell ? value : JSON.stringify(value);
    }
  }
  const rows = objects.map((object) => {
    const row: CellValue[] = [];
    addCells(row, object, '', 1);
    return row;
  });
  // `"user": null` beside `"user": { "name": … }` is not a column of its own.
  const columns = [...indexByPath].filter(
    ([path, index]) => !parentPaths.has(path) || rows.some((row) => (row[index] ?? null) !== null),
  );
  return {
    header: columns.map(([path]) => path),
    rows: rows.map((row) => columns.map(([, index]) => row[index] ?? null)),
    warnings,
  };
}

function parseJsonLines(text: string): Records | undefined {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const objects = lines.map(parseJsonLosslessly).filter(isObject);
  if (objects.length < lines.length * MIN_VALID_LINE_RATIO) return undefined;
  const omittedCount = lines.length - objects.length;
  const warning = `Lines omitted because they are not JSON objects: ${omittedCount}.`;
  return flattenObjects(objects, omittedCount > 0 ? [warning] : []);
}

/**
 * Reads a list of objects, the list that makes up most of a wrapper object, or JSON Lines. Other
 * valid JSON has no rows, and text that is not JSON gives `undefined`.
 */
export function parseJsonRecords(text: string): Records | undefined {
  const startIndex = text.slice(0, MAX_CAPTION_LENGTH).search(/^\s*[[{]/m);
  const endIndex = Math.max(text.lastIndexOf(']'), text.lastIndexOf('}')) + 1;
  if (startIndex < 0 || text.slice(endIndex).trim().length > MAX_CAPTION_LENGTH) return undefined;
  const json = text.slice(startIndex, endIndex);
  const root = parseJsonLosslessly(json);
  if (root === undefined) return /^\s*\{.*\}\s*\n/.test(json) ? parseJsonLines(text) : undefined;
  const [largest, ...others] = findLists(root, [])
    .map((list) => ({ ...list, length: JSON.stringify(list.objects).length }))
    .toSorted((left, right) => right.length - left.length);
  if (!largest || largest.length < JSON.stringify(root).length / 2) return flattenObjects([], []);
  const omittedPaths = others.slice(0, 5).map(({ path }) => path.join('.'));
  const warning = `The table is the list "${largest.path.join('.')}". Omitted lists: ${omittedPaths.join(', ')}.`;
  return flattenObjects(largest.objects, others.length > 0 ? [warning] : []);
}
