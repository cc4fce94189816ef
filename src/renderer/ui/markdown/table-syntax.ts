import { Tokenizer, type TokenizerExtension, type Tokens } from 'marked';
import { readInlineMath } from './math-syntax.ts';

const MAX_CELL_COUNT = 20_000;
/** Replaces a literal pipe while cells are split. One code unit, so that offsets are unchanged. */
const PIPE_PLACEHOLDER = '\0';

/** Returns the text up to the next blank line, if `source` starts like a table. */
function matchTable(source: string): { raw: string; columnCount: number } | undefined {
  const delimiterRow = /^.+\n([ :|-]+)(?:\n|$)/.exec(source)?.[1];
  if (!delimiterRow?.includes('|')) return undefined;
  const [raw = ''] = source.split('\n\n', 1);
  return { raw, columnCount: delimiterRow.match(/-+/g)?.length ?? 0 };
}

/** Short rows are padded to the header's width, so a short text could yield millions of cells. */
export const oversizeTableSyntax: TokenizerExtension = {
  name: 'oversize-table',
  level: 'block',
  tokenizer(source) {
    const table = matchTable(source);
    if (!table) return undefined;
    const { raw, columnCount } = table;
    const cellCount = columnCount * raw.split('\n').length;
    return cellCount > MAX_CELL_COUNT ? { type: 'code', raw, text: raw } : undefined;
  },
};

/** Masks the unescaped pipes inside the formulas and code spans of a row with too many cells. */
function maskLiteralPipes(row: string, columnCount: number): string {
  const cellCount = row.replace(/^\s*\||\|\s*$/g, '').split(/(?<!\\)\|/).length;
  if (cellCount <= columnCount) return row;
  let masked = '';
  for (const { index } of row.matchAll(/[$`]|\\[([]/g)) {
    if (index < masked.length) continue;
    const rest = row.slice(index);
    const span = /^`[^`]+`/.exec(rest)?.[0] ?? readInlineMath(rest)?.raw ?? '';
    masked += row.slice(masked.length, index) + span.replaceAll(/(?<!\\)\|/g, PIPE_PLACEHOLDER);
  }
  return masked + row.slice(masked.length);
}

/**
 * GFM splits a row at every unescaped pipe and drops the excess cells, but models do not escape
 * the pipes in `$|x|$`. Returns false to leave `source` to the default rule.
 */
export function tokenizeTable(this: Tokenizer, source: string): Tokens.Table | false {
  const table = matchTable(source);
  if (!table) return false;
  const rows = table.raw.split('\n');
  const masked = rows.map((row) => maskLiteralPipes(row, table.columnCount)).join('\n');
  const token = masked !== table.raw && Tokenizer.prototype.table.call(this, masked);
  if (!token) return false;
  for (const cell of [token.header, ...token.rows].flat()) {
    cell.text = cell.text.replaceAll(PIPE_PLACEHOLDER, '|');
  }
  return { ...token, raw: source.slice(0, token.raw.length) };
}
