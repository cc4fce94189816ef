import { isObject, mapValues } from '../../../shared/json.ts';
import type { CallPart, StepCheck } from '../../../shared/messages.ts';
import { sanitizeJson } from '../../../shared/sanitize-json.ts';
import type { JsonObject } from '../../../shared/tools.ts';
import { checkArguments } from '../schema/arguments.ts';
import type { ExposedTool } from '../schema/exposed-tools.ts';
import { STRAY_DELIMITER } from './call-syntaxes.ts';
import { parseArguments, type ParsedCall } from './json-calls.ts';

export interface CheckedCall {
  name: string;
  tool?: ExposedTool;
  arguments: JsonObject;
  check?: StepCheck;
  effect?: CallPart['effect'];
  /** Returned to the model instead of running the call. */
  error?: string;
  /** What was changed to make the call valid. */
  repair?: string;
}

function normalizeName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** Ignores case, punctuation and a server-name prefix, provided that only one tool matches. */
export function findByName(tools: ExposedTool[], name: string): ExposedTool | undefined {
  const exact = tools.find((tool) => tool.name === name);
  const normalized = normalizeName(name);
  if (exact || !normalized) return exact;
  const matches = tools.filter(({ tool: { serverName, definition } }) =>
    ['', serverName, 'functions'].some(
      (prefix) => normalizeName(prefix + definition.name) === normalized,
    ),
  );
  return matches.length === 1 ? matches[0] : undefined;
}

function stripDelimiters(value: unknown): unknown {
  if (typeof value === 'string') return value.replace(STRAY_DELIMITER, '');
  if (Array.isArray(value)) return value.map(stripDelimiters);
  return isObject(value) ? mapValues(value, stripDelimiters) : value;
}

export async function checkCall(call: ParsedCall, tools: ExposedTool[]): Promise<CheckedCall> {
  const { name, check } = call;
  const tool = findByName(tools, name);
  const parsed = parseArguments(call.arguments);
  const args = isObject(parsed) ? (stripDelimiters(sanitizeJson(parsed)) as JsonObject) : {};
  const base = { name, tool, arguments: args, check };
  if (!tool) return { ...base, error: `There is no tool named "${name}".` };
  if (!isObject(parsed)) {
    return { ...base, error: 'The call was not made: its arguments were cut off or not JSON.' };
  }
  const checked = await checkArguments(tool, args);
  if (!checked.valid) {
    return { ...base, error: `The call was not made: ${checked.validationError}.` };
  }
  const repair = checked.coerced ? `The types of the arguments of ${tool.name}` : undefined;
  return { ...base, arguments: checked.arguments, repair };
}
