import { normalizeForSearch } from '../../../shared/search-normalization.ts';

/** Scripts written without spaces. Each character is a token, so that any substring is found. */
const UNSPACED = String.raw`[\p{L}&&[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]]`;
const SPACED = String.raw`[[\p{L}\p{N}]--${UNSPACED}]`;
export const TOKEN_PATTERN = new RegExp(
  String.raw`${UNSPACED}[\p{M}ﾞﾟ]*|\p{Extended_Pictographic}|${SPACED}[${SPACED}\p{M}]*`,
  'gv',
);

export function getSearchTokens(text: string): string[] {
  return normalizeForSearch(text).match(TOKEN_PATTERN) ?? [];
}
