import { getLocation, parse, type ParseError, printParseErrorCode, visit } from 'jsonc-parser';
import type { AppError } from '../../../shared/errors.ts';
import { isObject } from '../../../shared/json.ts';
import { createImportError } from './context.ts';

const MAX_ISOLATED_ERRORS = 10;

const ERROR_DESCRIPTIONS: Record<string, string> = {
  CommaExpected: 'a comma is missing',
  ColonExpected: 'a colon is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  ValueExpected: 'a value is missing',
  PropertyNameExpected: 'a name in double quotes is missing',
  UnexpectedEndOfString: 'a quote is never closed',
  InvalidEscapeCharacter: 'a backslash must be doubled',
  InvalidUnicode: 'a backslash must be doubled',
  EndOfFileExpected: 'more text follows its end',
};

interface ParseResult {
  json: string;
  value: unknown;
  errors: ParseError[];
}

export function stripLeadingComments(text: string): string {
  const comment = /\s*(?:\/\/[^\n]*|\/\*[^]*?\*\/)/y;
  let start = 0;
  while (comment.test(text)) start = comment.lastIndex;
  return text.slice(start).trimStart();
}

/** A Windows path typed with single backslashes would turn `\t` and `\n` into other characters. */
function escapeWindowsPaths(json: string): string {
  return json.replace(/(?<!\\)"[A-Za-z]:\\(?![\\"])[^"\n]*"/g, (text) =>
    text.replace(/\\\\?/g, '\\\\'),
  );
}

/** A long id or a version such as 1.10 would change if it were read as a number. */
function quoteInexactNumbers(json: string): string {
  let exact = '';
  let copiedLength = 0;
  visit(json, {
    onLiteralValue(value: unknown, offset, length) {
      const input = json.slice(offset, offset + length);
      if (typeof value !== 'number' || String(value) === input) return;
      exact += `${json.slice(copiedLength, offset)}"${input}"`;
      copiedLength = offset + length;
    },
  });
  return exact + json.slice(copiedLength);
}

export function normalizeSpaces(text: string): string {
  return text.replace(/[^\S\n\t]|\u200b/g, ' ');
}

function parseFragment(text: string, prepare: (json: string) => string): ParseResult {
  const errors: ParseError[] = [];
  const isFragment = !/^[{[]/.test(stripLeadingComments(text));
  const json = prepare(escapeWindowsPaths(isFragment ? `{${text.replace(/^\s*,/, '')}\n}` : text));
  const value: unknown = parse(json, errors, { allowTrailingComma: true });
  // A copied selection often includes the commas and braces that close the enclosing object.
  const end = errors.find(({ error }) => printParseErrorCode(error) === 'EndOfFileExpected');
  const hasOnlyTrailingPunctuation =
    end !== undefined &&
    errors[0]?.offset === end.offset &&
    !/[^\s,;\]}]/.test(json.slice(end.offset));
  return { json, value, errors: hasOnlyTrailingPunctuation ? [] : errors };
}

function parseWithFallback(text: string, prepare = (json: string): string => json): ParseResult {
  const original = parseFragment(text, prepare);
  if (original.errors.length === 0) return original;
  const normalized = parseFragment(normalizeSpaces(text.replace(/[“”„]/g, '"')), prepare);
  return normalized.errors.length === 0 ? normalized : original;
}

function createSyntaxError(json: string, { error, offset, length }: ParseError): AppError {
  const line = json.slice(0, offset).split('\n').length;
  const word = json.slice(offset, offset + Math.min(length, 30));
  const cause = ERROR_DESCRIPTIONS[printParseErrorCode(error)] ?? `“${word}” does not belong there`;
  return createImportError(`The JSON cannot be read: on line ${line}, ${cause}.`);
}

/** Reads JSON with comments and trailing commas, with or without its outer braces. */
export function parseLenientJson(text: string): unknown {
  const { json, value, errors } = parseWithFallback(text);
  if (errors[0]) throw createSyntaxError(json, errors[0]);
  return value;
}

/** Finds the server whose entry contains an error. An error at the end of the text has none. */
function findEnclosingEntry(
  { json, value }: ParseResult,
  { offset }: ParseError,
): [list: Record<string, unknown>, name: string] | undefined {
  if (json.slice(offset).trim().length <= 1) return undefined;
  let parent = value;
  for (const name of getLocation(json, offset).path.map(String)) {
    if (!isObject(parent)) return undefined;
    const child = parent[name];
    if (isObject(child) && ('command' in child || 'url' in child)) return [parent, name];
    parent = child;
  }
  return undefined;
}

/** Like `parseLenientJson`, but an entry with a syntax error is replaced with an `AppError`. */
export function parseServersJson(text: string): unknown {
  const parsed = parseWithFallback(text, quoteInexactNumbers);
  const { json, value, errors } = parsed;
  const [first] = errors;
  if (!first) return value;
  if (errors.length > MAX_ISOLATED_ERRORS) throw createSyntaxError(json, first);
  const locatedErrors = errors.map((error) => ({
    error,
    entry: findEnclosingEntry(parsed, error),
  }));
  for (const { error, entry } of locatedErrors.toReversed()) {
    if (!entry) throw createSyntaxError(json, first);
    const [list, name] = entry;
    list[name] = createSyntaxError(json, error);
  }
  return value;
}
