import { marked } from 'marked';

/** A backslash escape, or a `<` that could start HTML. Excludes autolinks. */
const ESCAPE_OR_TAG = /\\.|<(?=[a-z!/?])(?!https?:\/\/[^\s<>]*>)/gis;
/** Private-use characters around an offset, which Markdown treats as ordinary text. */
const OFFSET_MARKER = /\uE000(\d+)\uE001/g;

/** One line in which no character is markup. */
export function escapeInline(text: string): string {
  return text.replaceAll(/\s+/g, ' ').replaceAll(/[\\`*[\]<>#&~$]|\b_|_\b/g, String.raw`\$&`);
}

export function toBlockquote(text: string): string {
  return `> ${text.trimEnd().replaceAll(/\r\n?|\n/g, '\n> ')}`;
}

/** The fence is longer than any run of backticks in `text`, so `text` cannot close it. */
export function toCodeBlock(text: string, language = ''): string {
  const maxLength = (text.match(/`+/g) ?? []).reduce((max, run) => Math.max(max, run.length), 2);
  const fence = '`'.repeat(maxLength + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Keeps the formatting of `markdown`, but escapes its HTML and closes an open code block. */
export function containMarkdown(markdown: string): string {
  try {
    return closeCodeBlock(escapeHtml(markdown));
  } catch (error) {
    // The lexer overflows the stack on thousands of nested blocks.
    if (error instanceof RangeError) return toCodeBlock(markdown);
    throw error;
  }
}

/** Lexes the text with a marker for each `<`, to find those that are in code and must stay. */
function escapeHtml(markdown: string): string {
  const replaceTags = (replace: (offset: number) => string): string =>
    markdown.replaceAll(ESCAPE_OR_TAG, (match, offset: number) =>
      match === '<' ? replace(offset) : match,
    );
  const annotated = replaceTags((offset) => `\uE000${offset}\uE001`);
  if (annotated === markdown) return markdown;
  const codeOffsets = new Set<number>();
  void marked.walkTokens(marked.lexer(annotated), ({ type, raw }) => {
    if (type !== 'code' && type !== 'codespan') return;
    for (const [, offset] of raw.matchAll(OFFSET_MARKER)) codeOffsets.add(Number(offset));
  });
  return replaceTags((offset) => (codeOffsets.has(offset) ? '<' : String.raw`\<`));
}

/** An unclosed code block would include the rest of the chat. */
function closeCodeBlock(markdown: string): string {
  if (!/```|~~~/.test(markdown)) return markdown;
  const lastToken = marked.lexer(`${markdown}\n\nnext`).at(-1);
  const fence = lastToken?.type === 'code' && /`{3,}|~{3,}/.exec(lastToken.raw)?.[0];
  return fence ? `${markdown}\n${fence}` : markdown;
}
