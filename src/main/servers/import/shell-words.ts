import { createImportError } from './context.ts';

const CLOSING_QUOTES: Record<string, string> = {
  '"': '"',
  "'": "'",
  '“': '”“',
  '”': '”',
  '„': '“”',
  '‘': '’',
};

const SHELL_SYNTAX: [RegExp, string][] = [
  [/&&|\|\||;(?=\s)/y, 'joins two commands'],
  [/\|/y, 'is a pipe'],
  [/(?<=\s)&|&(?=\s|$)/y, 'runs a command in the background'],
  [/>>?(?!=)|<(?!=)/y, 'is a redirection'],
  [/\$\(|`/y, 'runs another command'],
];

const SHELL_PROMPT =
  /[^\S\n]*(?:[$%>❯➜](?=[^\S\n])|(?:PS(?= |>)|[A-Z]:\\)[^\n<>"]{0,260}(?<!\s2?)>(?!=))/y;
const LINE_CONTINUATION = /[\\^`][^\S\n]*(?:\n(?:>>? )?|$)|(?<=\s)\\(?=\s)/y;
const ESCAPED_JSON = /"(?=[{[]\s*\\")(?:[^"\\]|\\.)*"/sy;
const COMMENT = /#[^\n]*/y;
const PLACEHOLDER = /<[a-z][\w ./-]{0,80}(?<! )>|\$\{[^{}\n]{1,200}\}/iy;
const WINDOWS_PATH_START = /^(?:[\w-]+=)?(?:[a-z]:|\.{1,2}|%\w+%)$/i;

/**
 * Splits text into commands and their words, with the same rules on every platform: a backslash
 * in a Windows path is kept, and elsewhere escapes a space or a quote. No shell ever sees the
 * result, so syntax that needs one is rejected.
 */
export function splitCommands(input: string): string[][] {
  const text = input.replace(/;$/, '');
  const commands: string[][] = [];
  let words: string[] = [];
  let word: string | undefined;
  let hasBackslash = false;
  let offset = 0;

  function consume(pattern: RegExp): string | undefined {
    pattern.lastIndex = offset;
    const found = pattern.exec(text)?.[0];
    offset += found?.length ?? 0;
    return found;
  }

  function append(part: string): void {
    word = (word ?? '') + part;
  }

  function isInWindowsPath(): boolean {
    return (
      hasBackslash || (word !== undefined && word.length < 80 && WINDOWS_PATH_START.test(word))
    );
  }

  function readCharacter(escapable: string): void {
    const next = text[offset + 1];
    if (text[offset] === '\\') {
      if (next !== undefined && escapable.includes(next) && !isInWindowsPath()) offset++;
      else hasBackslash = true;
    }
    append(text.charAt(offset++));
  }

  function readQuoted(closers: string): void {
    // Only JSON doubles its backslashes inside quotes.
    const json = consume(ESCAPED_JSON);
    if (json) return append(json.slice(1, -1).replace(/\\(["\\])/g, '$1'));
    const start = offset++;
    append('');
    while (offset < text.length && !closers.includes(text.charAt(offset))) {
      if (closers === '"' && text.startsWith('$(', offset)) rejectShellSyntax();
      readCharacter(closers === '"' ? '"' : '');
    }
    if (offset++ < text.length) return;
    const [opening] = text.slice(start, start + 24).split('\n');
    throw createImportError(`The quote that starts at ${opening} is never closed.`);
  }

  function rejectShellSyntax(): void {
    for (const [pattern, meaning] of SHELL_SYNTAX) {
      const operator = consume(pattern);
      if (operator === undefined) continue;
      throw createImportError(
        `“${operator}” ${meaning}, which needs a shell; give only the command that starts the server.`,
      );
    }
  }

  function endWord(): void {
    if (word !== undefined) words.push(word);
    word = undefined;
    hasBackslash = false;
  }

  function endCommand(): void {
    endWord();
    if (words.length > 0) commands.push(words);
    words = [];
    consume(SHELL_PROMPT);
  }

  consume(SHELL_PROMPT);
  while (offset < text.length) {
    const character = text.charAt(offset);
    const closers = CLOSING_QUOTES[character];
    if (word === undefined && consume(COMMENT)) continue;
    if (
      (word === undefined || (character === '\\' && !isInWindowsPath())) &&
      consume(LINE_CONTINUATION)
    ) {
      continue;
    }
    if (/\s/.test(character)) {
      offset++;
      if (character === '\n') endCommand();
      else endWord();
    } else if (closers) {
      readQuoted(closers);
    } else {
      const token = consume(PLACEHOLDER);
      if (token === undefined) rejectShellSyntax();
      if (token === undefined) readCharacter(` "'()&`);
      else append(token);
    }
  }
  endCommand();
  return commands;
}
