import { type KeyboardEvent, type ReactNode, useMemo, useState } from 'react';
import type { SearchHit, SearchPage } from '../../../shared/api/chats.ts';
import { invoke } from '../../api.ts';
import { useChatList } from '../../state/chat-list.ts';
import { useAsyncState } from '../../state/async-state.ts';
import { navigate } from '../../state/navigation.ts';
import { Button } from '../../ui/button.tsx';
import { LoadState } from '../../ui/load-state.tsx';

async function searchPages(query: string, pageCount: number): Promise<SearchPage> {
  const hits: SearchHit[] = [];
  let nextOffset: number | undefined = 0;
  for (let count = 0; count < pageCount && nextOffset !== undefined; count++) {
    const page: SearchPage = await invoke('chats.search', { query, offset: nextOffset });
    hits.push(...page.hits);
    nextOffset = page.nextOffset;
  }
  return { hits, nextOffset };
}

export function SearchResults({ query }: { query: string }): ReactNode {
  const [requested, setRequested] = useState({ query, pageCount: 1 });
  const pageCount = requested.query === query ? requested.pageCount : 1;
  // The list changes with every rename, deletion and new message, and so may the results.
  const chats = useChatList().value;
  const key = useMemo(() => ({ chats, query, pageCount }), [chats, query, pageCount]);
  const search = useAsyncState(() => searchPages(query, pageCount), key);

  if (!search.value) return <LoadState state={search} className="m-2" />;
  const { hits, nextOffset } = search.value;
  if (hits.length === 0) {
    return (
      <output className="block px-4 py-6 text-center text-muted">No chat holds these words.</output>
    );
  }
  return (
    <div className="h-full overflow-y-auto p-2">
      <ul aria-label="Search results" className="space-y-0.5">
        {hits.map((hit) => (
          <Hit key={hit.messageId ?? hit.chatId} {...hit} />
        ))}
      </ul>
      {nextOffset !== undefined && (
        <Button
          size="sm"
          className="mt-2 w-full"
          onClick={() => setRequested({ query, pageCount: pageCount + 1 })}
        >
          Show more
        </Button>
      )}
    </div>
  );
}

/** Searches again, because the displayed results may be for an earlier query. */
export async function openFirstHit(query: string): Promise<void> {
  const [hit] = (await invoke('chats.search', { query })).hits;
  if (hit) openHit(hit);
}

function openHit({ chatId, messageId, snippet, location }: SearchHit): void {
  const terms = snippet.filter(({ match }) => match).map(({ text }) => text);
  const searchTarget = messageId ? { messageId, terms, location } : undefined;
  navigate({ page: 'chat', chatId, searchTarget });
}

function moveFocus(event: KeyboardEvent): void {
  const item = event.currentTarget.parentElement;
  const neighbors = { ArrowUp: item?.previousElementSibling, ArrowDown: item?.nextElementSibling };
  const next = neighbors[event.key as keyof typeof neighbors]?.querySelector('button');
  if (!next) return;
  event.preventDefault();
  next.focus();
}

function Hit(hit: SearchHit): ReactNode {
  const { messageId, title, snippet } = hit;
  return (
    <li>
      <button
        type="button"
        onClick={() => openHit(hit)}
        onKeyDown={moveFocus}
        className="block w-full rounded-md px-2 py-1.5 text-left -outline-offset-2 hover:bg-hover"
      >
        <span dir="auto" className="block truncate font-medium">
          {title}
        </span>
        {messageId && (
          <span dir="auto" className="line-clamp-3 text-xs wrap-anywhere text-muted">
            {snippet.map(({ text, match }, index) =>
              match ? (
                <mark key={index} className="rounded-xs bg-accent-soft font-medium text-accent">
                  {text}
                </mark>
              ) : (
                text
              ),
            )}
          </span>
        )}
      </button>
    </li>
  );
}
