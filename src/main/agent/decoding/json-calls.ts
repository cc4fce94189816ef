import { jsonrepair } from 'jsonrepair';
import { isObject, parseJson } from '../../../shared/json.ts';
import { type StepCheck, stepCheckSchema } from '../../../shared/messages.ts';
import type { JsonObject } from '../../../shared/tools.ts';
import { ANSWER } from '../schema/exposed-tools.ts';
import { NO_APP } from './step-format.ts';

export interface ParsedCall {
  name: string;
  /** The raw text when it is incomplete or malformed. */
  arguments: JsonObject | string;
  check?: StepCheck;
}

export interface ParsedCalls {
  calls: ParsedCall[];
  /** The number of characters consumed. */
  length: number;
}

const ENVELOPE_KEY = /^(tool|function|type|id|arguments|app|goal|done)$/;

/** The index after the bracket that closes the first one in `text`. */
export function findClosingBracket(text: string): number | undefined {
  let depth = 0;
  let quote = '';
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (quote) {
      if (character === '\\') index++;
      else if (character === quote) quote = '';
    } else if (`"'`.includes(character)) quote = character;
    else if ('{[('.includes(character)) depth++;
    else if ('}])'.includes(character) && --depth === 0) return index + 1;
  }
  return undefined;
}

/** Repairs quotes and commas, but not a stray backslash or a missing value, which need a guess. */
function parseLeniently(text: string): unknown {
  const parsed = parseJson(text);
  if (parsed !== undefined) return parsed;
  const hasStrayBackslash = text.replace(/\\(["'\\/n]|u[\da-f]{4})/gi, '').includes('\\');
  const lacksValue = /:\s*[,}]|[,[{]\s*(\.{3}|…)\s*[,\]}]/.test(text);
  if (hasStrayBackslash || lacksValue || findClosingBracket(text) !== text.length) return undefined;
  try {
    return JSON.parse(jsonrepair(text));
  } catch {
    return undefined;
  }
}

export function parseArguments(value: unknown): JsonObject | string {
  if (isObject(value)) return value;
  if (typeof value !== 'string') return JSON.stringify(value);
  const parsed = parseLeniently(value.trim() || '{}');
  return isObject(parsed) ? parsed : value;
}

/** `{"memory": "search", "arguments": {}}` has its name under an arbitrary key. */
function findUnlabelledName({ arguments: args, ...others }: JsonObject): unknown {
  const values = Object.values(others);
  return isObject(args) && values.length === 1 ? values[0] : undefined;
}

function extractCalls(value: unknown): (ParsedCall | undefined)[] {
  if (Array.isArray(value)) return value.flatMap(extractCalls);
  if (!isObject(value)) return [undefined];
  const isStep = 'app' in value || 'done' in value;
  const check = isStep ? stepCheckSchema.safeParse(value).data : undefined;
  const isFinalStep = Object.keys(value).length === 1 && (check?.app === NO_APP || check?.done);
  if (isFinalStep) return [{ name: ANSWER, arguments: {}, check }];
  const wrapped = value.tool_calls ?? value.tool_call ?? value.function;
  if (typeof wrapped === 'object') return extractCalls(wrapped);
  const { name = value.tool ?? value.function ?? findUnlabelledName(value), ...others } = value;
  if (typeof name !== 'string') return [undefined];
  const args = value.arguments ?? value.parameters ?? value.args ?? value.input;
  const hasUnknownKeys = Object.keys(others).some((key) => !ENVELOPE_KEY.test(key));
  if (args === undefined && hasUnknownKeys) return [undefined];
  return [{ name, arguments: parseArguments(args ?? {}), ...(check && { check }) }];
}

function toMalformedCall(text: string): ParsedCall {
  const name = /["'](?:name|tool)["']\s*:\s*["']([^"']{1,128})["']/.exec(text)?.[1] ?? '';
  return { name, arguments: text };
}

export function parseJsonCalls(text: string): ParsedCalls {
  const length = findClosingBracket(text) ?? text.length;
  const json = text.slice(0, length);
  const calls = extractCalls(parseLeniently(json)).map((call) => call ?? toMalformedCall(json));
  return { calls, length };
}
