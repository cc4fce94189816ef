/** Far below the depth at which Electron's IPC, `JSON.stringify` or a recursive reader fails. */
export const MAX_JSON_DEPTH = 64;

const TRUNCATION_MARKER = '[nested too deeply]';

/**
 * Replaces lone surrogates with U+FFFD, and objects and arrays below `maxDepth` with a marker.
 * Returns `value` itself if nothing changes, so that a large value is not copied.
 */
export function sanitizeJson(value: unknown, maxDepth = MAX_JSON_DEPTH): unknown {
  return isSanitized(value, maxDepth) ? value : copySanitized(value, maxDepth);
}

function isSanitized(value: unknown, maxDepth: number): boolean {
  if (typeof value === 'string') return value.isWellFormed();
  if (typeof value !== 'object' || value === null) return true;
  if (maxDepth === 0) return false;
  if (Array.isArray(value)) return value.every((item) => isSanitized(item, maxDepth - 1));
  return Object.keys(value).every(
    (key) => key.isWellFormed() && isSanitized(Reflect.get(value, key), maxDepth - 1),
  );
}

function copySanitized(value: unknown, maxDepth: number): unknown {
  if (typeof value === 'string') return value.toWellFormed();
  if (typeof value !== 'object' || value === null) return value;
  if (maxDepth === 0) return TRUNCATION_MARKER;
  const copyChild = (child: unknown): unknown => copySanitized(child, maxDepth - 1);
  if (Array.isArray(value)) return value.map(copyChild);
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [key.toWellFormed(), copyChild(child)]),
  );
}
