import { useRef, useState } from 'react';
import type { Listing, ListingPage } from '../../../shared/api/discover.ts';
import { type ErrorInfo, toErrorInfo } from '../../../shared/errors.ts';
import { invoke } from '../../api.ts';

export interface Results {
  query: string;
  pages: ListingPage[];
  isLoading?: boolean;
  errorInfo?: ErrorInfo;
}

interface Search {
  /** Absent until the user has searched. */
  results?: Results;
  start: (query: string) => Promise<void>;
  /** Loads the next page, or retries the one that failed. */
  loadMore: () => Promise<void>;
}

/** Pages can overlap when the registry changes between two of them. */
export function getListings({ pages }: Results): Listing[] {
  const all = pages.flatMap(({ listings }) => listings);
  return [...new Map(all.map((listing) => [listing.name, listing])).values()];
}

export function useSearch(): Search {
  const [results, setResults] = useState<Results>();
  const latest = useRef<Results>(undefined);

  async function loadPage({ query, pages }: Results): Promise<void> {
    const request = { query, pages, isLoading: true };
    latest.current = request;
    setResults(request);
    const outcome = await invoke('discover.search', {
      query,
      cursor: pages.at(-1)?.nextCursor,
    }).then(
      (page) => ({ query, pages: [...pages, page] }),
      (error: unknown) => ({ query, pages, errorInfo: toErrorInfo(error) }),
    );
    if (latest.current === request) setResults(outcome);
  }

  return {
    results,
    start: (query) => loadPage({ query, pages: [] }),
    loadMore: async () => results && loadPage(results),
  };
}
