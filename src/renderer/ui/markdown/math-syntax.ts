import type { TokenizerExtension } from 'marked';

export interface MathToken {
  type: 'math';
  raw: string;
  tex: string;
  display: boolean;
}

/** Stops at a blank line or another `opener`, which bounds the cost of unclosed delimiters. */
function createBodyPattern(opener: string): string {
  return String.raw`((?:[^\\\n]|\\[^${opener}]|\n(?![ \t]*\n)){1,4000}?)`;
}

const DOUBLE_DOLLARS = new RegExp(String.raw`^\$\$(?!\$)${createBodyPattern('')}\$\$`);
const BRACKETS = new RegExp(String.raw`^\\\[${createBodyPattern('[')}\\\]`);
const PARENTHESES = new RegExp(String.raw`^\\\(${createBodyPattern('(')}\\\)`);
/** A dollar sign followed by a word character starts a price or a variable, except in `$n$th`. */
const DOLLARS = /^\$((?:\\[^\n]|[^\\$`\n]){1,400})\$(?:(?![\w${])|(?=th\b))/;
const NOTATION = /[\\^_=+<>]/;

/** Distinguishes `$x$` and `$ a + b $` from the text between two prices. */
function isFormula(text: string): boolean {
  const paddedLeft = text.startsWith(' ');
  if (paddedLeft !== text.endsWith(' ')) return false;
  if (text.includes('\\')) return true;
  if (/^[),]|[(/]$/.test(text)) return false;
  const readsAsPrice = /^ ?\d/.test(text) && /\s\p{L}{2}|\p{Lo}|\*\*|[–-]$/u.test(text);
  if (readsAsPrice) return false;
  return !paddedLeft || NOTATION.test(text) || !/\p{L}{2}|^\W*$/u.test(text);
}

function createMathToken([raw, tex = '']: RegExpExecArray, display: boolean): MathToken {
  return { type: 'math', raw, tex: tex.trim(), display };
}

export function readInlineMath(source: string): MathToken | undefined {
  const parentheses = PARENTHESES.exec(source);
  if (parentheses) return createMathToken(parentheses, false);
  // Within a line, `\[1\]` is as likely to be a pair of escaped brackets, and `$$` a price class.
  const display = DOUBLE_DOLLARS.exec(source) ?? BRACKETS.exec(source);
  if (display && NOTATION.test(display[1] ?? '')) return createMathToken(display, true);
  const dollars = DOLLARS.exec(source);
  return dollars && isFormula(dollars[1] ?? '') ? createMathToken(dollars, false) : undefined;
}

function readBlockMath(source: string): MathToken | undefined {
  const indent = /^ {0,3}/.exec(source)?.[0] ?? '';
  const rest = source.slice(indent.length);
  const match = DOUBLE_DOLLARS.exec(rest) ?? BRACKETS.exec(rest);
  const lineEnd = match && /^[ \t]*(?:\n|$)/.exec(rest.slice(match[0].length));
  if (!match || !lineEnd) return undefined;
  return { ...createMathToken(match, true), raw: indent + match[0] + lineEnd[0] };
}

export const mathSyntax: TokenizerExtension[] = [
  {
    name: 'math',
    level: 'block',
    start: (source) => /\n {0,3}(?:\$\$|\\\[)/.exec(source.slice(0, 2000))?.index,
    tokenizer: readBlockMath,
  },
  {
    name: 'math',
    level: 'inline',
    start: (source) => /\$/.exec(source)?.index,
    tokenizer: readInlineMath,
  },
];
