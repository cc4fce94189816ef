import { estimateTokenCount } from 'tokenx';

/** No tokenizer in use packs more characters than this into its average token. */
const MAX_CHARACTERS_PER_TOKEN = 8;
// Local models spell numbers and hashes out nearly digit by digit.
const OPTIONS = { languageConfigs: [{ pattern: /\d/, averageCharsPerToken: 1.25 }] };

/** The same for every model, so that a result is always truncated at the same offset. */
export function estimateTokens(text: string): number {
  const floor = Math.ceil(text.length / MAX_CHARACTERS_PER_TOKEN);
  return Math.max(floor, estimateTokenCount(text, OPTIONS));
}

/** Quick on any length of text. */
export function fitsIn(text: string, tokens: number): boolean {
  return text.length <= tokens * MAX_CHARACTERS_PER_TOKEN && estimateTokens(text) <= tokens;
}

/** As much of the text as fits, from its start or its end. */
export function sliceTokens(text: string, tokens: number, side: 'start' | 'end' = 'start'): string {
  let length = Math.max(0, Math.floor(tokens * MAX_CHARACTERS_PER_TOKEN));
  while (length > 0) {
    const kept = side === 'start' ? text.slice(0, length) : text.slice(-length);
    const cost = estimateTokens(kept);
    if (cost <= tokens) return trimLoneSurrogates(kept);
    length = Math.min(kept.length - 1, Math.floor((kept.length * tokens) / cost));
  }
  return '';
}

export function truncateToTokens(text: string, tokens: number): string {
  return fitsIn(text, tokens) ? text : `${sliceTokens(text, tokens - 1)}…`;
}

/** Truncation can split a surrogate pair, and some hosts reject a lone surrogate. */
export function trimLoneSurrogates(text: string): string {
  return text.replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, '');
}
