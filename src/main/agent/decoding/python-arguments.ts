import type { JsonObject } from '../../../shared/tools.ts';
import { isObject, parseJson } from '../../../shared/json.ts';

const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\w+(?:\s*=)?|,(?=\s*[\]}])/g;
const CONSTANTS = new Map([
  ['True', 'true'],
  ['False', 'false'],
  ['None', 'null'],
]);

function toJsonToken(token: string): string {
  if (token === ',') return '';
  if (token.endsWith('=')) return `"${token.slice(0, -1).trim()}":`;
  if (!/^["']/.test(token)) return CONSTANTS.get(token) ?? token;
  const text = token.slice(1, -1).replace(/\\.|"/g, (match) => {
    if (match === "\\'") return "'";
    return match === '"' ? '\\"' : match;
  });
  return `"${text}"`;
}

/** Parses `a=1, b='x'`. Positional arguments and expressions would need guessing, so they fail. */
export function parsePythonArguments(text: string): JsonObject | undefined {
  const parsed = parseJson(`{${text}}`.replace(TOKEN, toJsonToken));
  return isObject(parsed) ? parsed : undefined;
}
