import { normalizeForSearch } from '../../../shared/search-normalization.ts';

const MAX_OCCURRENCE_COUNT = 2000;
const graphemeSegmenter = new Intl.Segmenter();

export interface TextSpan {
  start: number;
  end: number;
}

/** Finds `query` in `text`, ignoring case and accents. Spans cover complete graphemes. */
export function findOccurrences(query: string, text: string): TextSpan[] {
  const normalizedQuery = normalizeForSearch(query);
  if (normalizedQuery === '' || !normalizeForSearch(text).includes(normalizedQuery)) return [];

  // Normalization changes lengths, so each code unit is mapped to its original grapheme.
  let normalizedText = '';
  const origins: TextSpan[] = [];
  for (const { segment, index } of graphemeSegmenter.segment(text)) {
    normalizedText += normalizeForSearch(segment);
    while (origins.length < normalizedText.length)
      origins.push({ start: index, end: index + segment.length });
  }

  const occurrences: TextSpan[] = [];
  let offset = normalizedText.indexOf(normalizedQuery);
  while (offset !== -1 && occurrences.length < MAX_OCCURRENCE_COUNT) {
    const first = origins[offset];
    const last = origins[offset + normalizedQuery.length - 1];
    // One grapheme can match twice, as "ß" does for "s".
    const isNew = first && first.start >= (occurrences.at(-1)?.end ?? 0);
    if (isNew && last) occurrences.push({ start: first.start, end: last.end });
    offset = normalizedText.indexOf(normalizedQuery, offset + normalizedQuery.length);
  }
  return occurrences;
}

const WORD = /[\p{L}\p{N}\p{M}]+|\p{Extended_Pictographic}/gu;
/** Two characters of one word. Caseless letters are excluded: many such scripts have no spaces. */
const INSIDE_WORD = /^[\p{LC}\p{N}]{2}$/u;

/**
 * Locates the terms of a search result in `text`, in text order. Search matches from the start of
 * a word, so other occurrences are skipped. A phrase that is not found is located word by word,
 * because it may include Markdown syntax that is not rendered.
 */
export function findSearchTerms(terms: string[], text: string): TextSpan[] {
  const findAtWordStart = (term: string): TextSpan[] =>
    findOccurrences(term, text).filter(
      ({ start }) => start === 0 || !INSIDE_WORD.test(text.slice(start - 1, start + 1)),
    );
  return [...new Set(terms)]
    .flatMap((term) => {
      const spans = findAtWordStart(term);
      return spans.length > 0 ? spans : (term.match(WORD) ?? []).flatMap(findAtWordStart);
    })
    .toSorted((a, b) => a.start - b.start);
}
