import type { ChatModel } from '../../models/model.ts';
import { TRUNCATION_MARKER_TOKENS } from '../results/read-more.ts';
import { type RenderedEntry, renderEntry } from './render.ts';
import type { ToolPresentation } from './tool-presentation.ts';
import type { TranscriptEntry } from './transcript.ts';

export interface FittedEntries {
  rendered: RenderedEntry[];
  /** Oldest first. */
  omitted: TranscriptEntry[];
}

const REPLY_SHARE = 0.2;
const MAX_REPLY_RESERVE = 8192;
/** The maximum share of the context window for one step's results or one message's attachments. */
const RESULT_SHARE = 0.35;
const ATTACHMENT_SHARE = 0.6;
/** Tokens are freed in increments of this share, so that most prompts extend the previous one. */
const EVICTION_SHARE = 0.25;

export function getReplyReserve({ contextWindow, maxTokens = Infinity }: ChatModel): number {
  return Math.floor(Math.min(maxTokens, contextWindow * REPLY_SHARE, MAX_REPLY_RESERVE));
}

/** The maximum size of a prompt, in estimated tokens. */
export function getPromptBudget(model: ChatModel, tokenRatio: number): number {
  return Math.floor((model.contextWindow - getReplyReserve(model)) / tokenRatio);
}

export function sumEntryTokens(entries: RenderedEntry[]): number {
  return entries.reduce((sum, { tokens }) => sum + tokens, 0);
}

/** The index of the first turn from which `entries`, without their results, fit `tokenBudget`. */
export function findFirstFittingTurn(
  entries: TranscriptEntry[],
  presentation: ToolPresentation,
  tokenBudget: number,
): number {
  let firstIndex = entries.length;
  for (let index = entries.length - 1; index >= 0; index--) {
    const entry = entries[index] as TranscriptEntry;
    tokenBudget -= renderEntry(entry, presentation, 0).tokens;
    if (tokenBudget < 0) break;
    if (entry.role === 'user') firstIndex = index;
  }
  return firstIndex;
}

function evictOldResults(
  entries: RenderedEntry[],
  presentation: ToolPresentation,
  excessTokens: number,
): RenderedEntry[] {
  return entries.map((complete) => {
    if (excessTokens <= 0) return complete;
    const reduced = renderEntry(complete.entry, presentation, 0);
    excessTokens -= complete.tokens - reduced.tokens;
    return reduced.tokens < complete.tokens ? reduced : complete;
  });
}

/** Halves the largest entry until all fit, then omits steps, but never the request or the last. */
function shrinkTurn(
  turn: RenderedEntry[],
  presentation: ToolPresentation,
  tokenBudget: number,
): FittedEntries {
  const rendered = [...turn];
  while (sumEntryTokens(rendered) > tokenBudget) {
    const [largest] = rendered
      .filter((entry) => entry.tokenBudget > 0)
      .toSorted((a, b) => b.tokens - a.tokens);
    if (!largest) break;
    const half = Math.min(largest.tokenBudget, largest.tokens) / 2;
    const budget = half > TRUNCATION_MARKER_TOKENS ? half : 0;
    rendered[rendered.indexOf(largest)] = renderEntry(largest.entry, presentation, budget, true);
  }
  const omitted: TranscriptEntry[] = [];
  while (sumEntryTokens(rendered) > tokenBudget && rendered.length > 2) {
    omitted.push(...rendered.splice(1, 1).map(({ entry }) => entry));
  }
  return { rendered, omitted };
}

/**
 * Fits `entries` into `tokenBudget`: old results are evicted first, then old turns, and only then
 * does the last turn shrink. A call stays with its result. The output exceeds the budget only if
 * the user's last message does.
 */
export function fitEntries(
  entries: TranscriptEntry[],
  presentation: ToolPresentation,
  { contextWindow }: ChatModel,
  tokenBudget: number,
): FittedEntries {
  const render = (entry: TranscriptEntry): RenderedEntry => {
    const share = entry.role === 'user' ? ATTACHMENT_SHARE : RESULT_SHARE;
    return renderEntry(entry, presentation, contextWindow * share);
  };
  const requestIndex = Math.max(
    0,
    entries.findLastIndex(({ role }) => role === 'user'),
  );
  const turn = entries.slice(requestIndex).map(render);
  const turnTokens = sumEntryTokens(turn);

  // A large last turn must not evict the few lines before it, which it may refer to.
  const increment = contextWindow * EVICTION_SHARE;
  const minTokens = sumEntryTokens(
    turn.map(({ entry }) => renderEntry(entry, presentation, 0, true)),
  );
  const historyBudget = Math.max(
    tokenBudget - turnTokens,
    Math.min(increment / 2, tokenBudget - minTokens - increment),
  );
  const earlier = entries.slice(0, requestIndex);
  const firstIndex = findFirstFittingTurn(earlier, presentation, historyBudget);
  const complete = earlier.slice(firstIndex).map(render);
  const excessTokens = sumEntryTokens(complete) + turnTokens - tokenBudget;
  const evictedTokens = Math.ceil(excessTokens / increment) * increment;
  const history = evictOldResults(complete, presentation, evictedTokens);

  const last = shrinkTurn(turn, presentation, tokenBudget - sumEntryTokens(history));
  return {
    rendered: [...history, ...last.rendered],
    omitted: [...earlier.slice(0, firstIndex), ...last.omitted],
  };
}
