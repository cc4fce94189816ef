import type { SearchHit } from '../../../shared/api/chats.ts';
import { normalizeForSearch } from '../../../shared/search-normalization.ts';
import { truncateText } from '../truncation.ts';
import { TOKEN_PATTERN } from './search-tokens.ts';
import type { TextSegment } from './text-segments.ts';

const CONTEXT_LENGTH = 30;
const SNIPPET_LENGTH = 160;

interface Span {
  start: number;
  end: number;
}

type Token = Span & { normalized: string };

interface ScanResult {
  tokens: Token[];
  matches: Span[];
}

/** The first match in `segments`. A phrase that spans two fields has a snippet but no location. */
export function locateMatch(
  segments: readonly TextSegment[],
  phrases: readonly string[][],
): Pick<SearchHit, 'snippet' | 'location'> {
  for (const segment of segments) {
    // Much faster than scanning a segment that has no match.
    const normalized = segments.length > 1 ? normalizeForSearch(segment.text) : undefined;
    if (!phrases.some(([token = '']) => normalized?.includes(token) ?? true)) continue;
    const scan = scanText(segment.text, phrases);
    const [match] = scan.matches;
    if (!match) continue;
    const text = segment.text.slice(match.start, match.end);
    return {
      snippet: formatSnippet(segment.text, scan),
      location: { ...segment, offset: segment.offset + match.start, text },
    };
  }
  return { snippet: createSnippet(segments[0]?.text ?? '', phrases) };
}

/** One line of `text` around its first match, split into matching and other spans. */
export function createSnippet(text: string, phrases: readonly string[][]): SearchHit['snippet'] {
  return formatSnippet(text, scanText(text, phrases));
}

function formatSnippet(text: string, { tokens, matches }: ScanResult): SearchHit['snippet'] {
  const matchStart = matches[0]?.start ?? 0;
  const contextStart = matchStart - CONTEXT_LENGTH;
  const start =
    contextStart <= 0
      ? 0
      : (tokens.find((token) => token.start >= contextStart)?.start ?? matchStart);
  const displayed = truncateText(text, start + SNIPPET_LENGTH);

  const spans = start > 0 ? [{ text: '…', match: false }] : [];
  let offset = start;
  function appendSpan(end: number, match: boolean): void {
    const spanText = displayed.slice(offset, end).replaceAll(/\s+/g, ' ');
    if (spanText !== '') spans.push({ text: spanText, match });
    offset = Math.max(offset, end);
  }
  for (const match of matches) {
    appendSpan(match.start, false);
    appendSpan(match.end, true);
  }
  appendSpan(displayed.length, false);
  return displayed.length < text.length ? [...spans, { text: '…', match: false }] : spans;
}

/** Stops one snippet length after the first match. */
function scanText(text: string, phrases: readonly string[][]): ScanResult {
  const tokens: Token[] = [];
  const matches: Span[] = [];
  for (const { 0: word, index } of text.matchAll(TOKEN_PATTERN)) {
    if (index > (matches[0]?.start ?? Infinity) + SNIPPET_LENGTH) break;
    const end = index + word.length;
    tokens.push({ normalized: normalizeForSearch(word), start: index, end });
    for (const phrase of phrases) {
      const start = findPhraseStart(tokens, phrase);
      if (start !== undefined) matches.push({ start, end });
    }
  }
  return { tokens, matches: matches.sort((a, b) => a.start - b.start) };
}

/** The offset of `phrase` if `tokens` ends with it. The phrase's last token matches as a prefix. */
function findPhraseStart(tokens: readonly Token[], phrase: readonly string[]): number | undefined {
  const startIndex = tokens.length - phrase.length;
  const isMatch = phrase.every((expected, index) => {
    const actual = tokens[startIndex + index]?.normalized;
    return index === phrase.length - 1 ? actual?.startsWith(expected) : actual === expected;
  });
  return isMatch ? tokens[startIndex]?.start : undefined;
}
