import { isObject, parseJson } from '../../../shared/json.ts';
import type { JsonObject } from '../../../shared/tools.ts';
import {
  findClosingBracket,
  parseArguments,
  type ParsedCalls,
  parseJsonCalls,
} from './json-calls.ts';
import { parsePythonArguments } from './python-arguments.ts';

/** How a model family writes a call after its opening tag. */
interface CallSyntax {
  /** Matches up to the arguments, and captures the tool's name. */
  header: RegExp;
  /** The tag that ends the arguments. Without it, they end at their closing bracket. */
  terminator?: RegExp;
  parse: (text: string) => JsonObject | string | undefined;
}

/** The tags that open and close calls, by family. A new family is a row here or in `SYNTAXES`. */
export const CALL_TAGS: [opening: string, closing?: string][] = [
  ['<tool_call>', '</tool_call>'], // Qwen, Hermes, SmolLM, GLM
  ['<tool_calls>', '</tool_calls>'],
  ['<|tool_call|>', '<|/tool_call|>'], // Granite, Phi
  ['<function_call>', '</function_call>'],
  ['<|tool_call>', '<tool_call|>'], // Gemma 4
  ['<start_function_call>', '<end_function_call>'], // FunctionGemma
  ['<|tool_call_start|>', '<|tool_call_end|>'], // LFM
  ['<TOOLCALL>', '</TOOLCALL>'], // Nemotron
  ['[TOOL_REQUEST]', '[END_TOOL_REQUEST]'], // LM Studio
  ['[TOOL_CALLS]'], // Mistral
  ['<|python_tag|>'], // Llama
];

export const THINKING_TAGS: [opening: string, closing: string][] = [
  ['<think>', '</think>'],
  ['<|channel>thought', '<channel|>'], // Gemma 4
  ['[THINK]', '[/THINK]'], // Magistral
];

/** Gemma's string delimiters, which a host's parser can leave in an argument. */
const STRING_DELIMITER = /<\|"\|>|<escape>/;
export const STRAY_DELIMITER = /^<\|"\|>|<\|"\|>$/g;

/** Parses `{days:4,city:<|"|>Gent<|"|>}`. */
function parseGemmaArguments(text: string): JsonObject | undefined {
  const json = text
    .split(STRING_DELIMITER)
    .map((segment, index) =>
      index % 2 === 1
        ? JSON.stringify(segment)
        : segment.replace(/(?<=[{,]\s*)[\p{L}\p{N}_-]+(?=\s*:)/gu, '"$&"'),
    );
  const parsed = parseJson(json.join(''));
  return isObject(parsed) ? parsed : undefined;
}

/** Each argument starts at `separator`, and `field` captures its name and value. */
function createElementParser(separator: string, field: RegExp): CallSyntax['parse'] {
  return (text) => {
    const [prefix = '', ...elements] = text.split(separator);
    if (elements.length === 0) return parseArguments(prefix);
    const matches = elements.map((element) => field.exec(element));
    if (!matches.every((match) => match !== null)) return undefined;
    return Object.fromEntries(matches.map(([, name, value]) => [name, value]));
  };
}

const SYNTAXES: CallSyntax[] = [
  {
    header: /^<function=([^>\s]*)>?/,
    terminator: /<\/function>/,
    parse: createElementParser('<parameter=', /^([^>]+)>\n?([^]*?)\n?<\/parameter>\s*$/),
  },
  {
    header: /^call:([^\s{]{1,128})\s*(?={)/,
    terminator: /(?=<tool_call\|>|<end_function_call>)|$/,
    parse: parseGemmaArguments,
  },
  {
    header: /^([\w.-]{1,128})\s*(?=<arg_key>|<\/tool_call>)/,
    terminator: /(?=<\/tool_call>)/,
    parse: createElementParser(
      '<arg_key>',
      /^(.+?)<\/arg_key>\s*<arg_value>([^]*)<\/arg_value>\s*$/,
    ),
  },
  {
    header: /^([\w.-]{1,128})\[ARGS]\s*/,
    parse: (text) => (text ? parseArguments(text) : undefined),
  },
  { header: /^([\w.-]{1,128})(?=\()/, parse: (text) => parsePythonArguments(text.slice(1, -1)) },
];

function findArgumentsEnd(text: string, { terminator }: CallSyntax): [number, number] | undefined {
  if (terminator) {
    const match = terminator.exec(text);
    return match ? [match.index, match.index + match[0].length] : undefined;
  }
  const end = findClosingBracket(text);
  return end === undefined ? undefined : [end, end];
}

/** Parses the calls at the start of `text`. Incomplete arguments are returned as raw text. */
export function parseCalls(text: string): ParsedCalls {
  for (const syntax of SYNTAXES) {
    const [header, name = ''] = syntax.header.exec(text) ?? [];
    if (header === undefined) continue;
    const body = text.slice(header.length);
    const [argumentsEnd, callEnd = body.length] = findArgumentsEnd(body, syntax) ?? [];
    const length = header.length + callEnd;
    const args = argumentsEnd === undefined ? undefined : syntax.parse(body.slice(0, argumentsEnd));
    return { calls: [{ name, arguments: args ?? text.slice(0, length) }], length };
  }
  return parseJsonCalls(text);
}
