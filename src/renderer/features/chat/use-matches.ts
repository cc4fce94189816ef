import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import { useBranch } from '../../state/open-chat.ts';
import { useRun } from '../../state/runs.ts';
import { useSettings } from '../../state/settings.ts';
import { formatCount } from '../../ui/format.ts';
import { createMessageFinder } from './message-finder.ts';
import { findOccurrences } from './occurrences.ts';
import { findRanges, highlightRanges, scrollToRange } from './text-highlights.ts';
import { scrollToMessage } from './transcript-state.ts';

const DEBOUNCE_MS = 120;

interface Matches {
  summary: string;
  /** Moves to the previous (-1) or next (1) match, and wraps around at either end. */
  step: (direction: -1 | 1) => void;
}

interface MatchLocation {
  messageId: string;
  /** The index among the matches in that message; -1 is the last. */
  index: number;
}

function findQueryRanges(root: Element | null, query: string): Range[] {
  return root && query ? findRanges(root, (text) => findOccurrences(query, text)) : [];
}

function getMatchRange({ messageId, index }: MatchLocation, query: string): Range | undefined {
  return findQueryRanges(document.getElementById(messageId), query).at(index);
}

/** Finds `query` in the open branch, highlights its matches and scrolls to the current one. */
export function useMatches(chatId: string, query: string): Matches {
  const branch = useBranch();
  const isReplying = useRun(chatId) !== undefined;
  const { plainTextAnswers } = useSettings();
  const findMessages = useMemo(() => createMessageFinder(!plainTextAnswers), [plainTextAnswers]);
  const [result, setResult] = useState({ query: '', ids: [] as string[] });
  const [current, setCurrent] = useState<MatchLocation>();

  function selectMatch(next: MatchLocation | undefined): void {
    setCurrent(next);
    if (!next) return;
    scrollToMessage(next.messageId, (row) => {
      const range = getMatchRange(next, query);
      if (range) scrollToRange(range);
      else row.scrollIntoView({ block: 'nearest' });
      // The row may not have been rendered when the highlights were computed.
      setCurrent({ ...next });
    });
  }

  const onResult = useEffectEvent((ids: string[]) => {
    setResult({ query, ids });
    if (query === result.query && current && ids.includes(current.messageId)) return;
    const messageId = ids.at(-1);
    selectMatch(messageId ? { messageId, index: -1 } : undefined);
  });

  useEffect(() => {
    const controller = new AbortController();
    const timer = setTimeout(async () => {
      const messageIds = branch.map(({ id }) => id);
      const ids = await findMessages(messageIds, query, controller.signal);
      if (!controller.signal.aborted) onResult(ids);
    }, DEBOUNCE_MS);
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [branch, findMessages, query, isReplying]);

  useEffect(() => {
    const { body } = document;
    return highlightRanges('found', body, () => findQueryRanges(body, result.query));
  }, [result.query, current]);

  useEffect(() => {
    return highlightRanges('found-current', document.body, () => {
      const range = current && getMatchRange(current, result.query);
      return range ? [range] : [];
    });
  }, [result.query, current]);

  function step(direction: -1 | 1): void {
    if (!current) return;
    const matchCount = findQueryRanges(document.getElementById(current.messageId), query).length;
    const index = (current.index < 0 ? matchCount - 1 : current.index) + direction;
    if (index >= 0 && index < matchCount) return selectMatch({ ...current, index });
    const { ids } = result;
    const messageId = ids.at((ids.indexOf(current.messageId) + direction) % ids.length);
    if (messageId) selectMatch({ messageId, index: direction === 1 ? 0 : -1 });
  }

  if (!current) return { summary: result.query && 'No matches', step };
  const position = formatCount(result.ids.indexOf(current.messageId) + 1);
  return { summary: `${position} of ${formatCount(result.ids.length, 'message')}`, step };
}
