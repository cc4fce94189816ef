import { text } from 'node:stream/consumers';
import type { ListingPage } from '../../../shared/api/discover.ts';
import { AppError } from '../../../shared/errors.ts';
import { parseRegistryUrl } from '../../../shared/registry-url.ts';
import { fetchBody } from '../../net/fetch-body.ts';
import { entrySchema, responseSchema } from './entry-schema.ts';
import { toListing, getEntryStatus } from './listing.ts';

const PAGE_SIZE = 30;
const MIN_QUERY_LENGTH = 3;
const MAX_RESPONSE_MEGABYTES = 8;
const MAX_CACHED_PAGES = 100;
const CACHE_TTL_MS = 15 * 60_000;

interface SearchRequest {
  /** The `registryUrl` setting as it was typed; empty for the default. */
  registryUrl: string;
  query: string;
  cursor?: string;
}

export function buildSearchUrl({ registryUrl, query, cursor }: SearchRequest): URL {
  const url = parseRegistryUrl(registryUrl);
  if (!url) {
    const message = `The registry's address, “${registryUrl.trim()}”, is not an http or https address.`;
    throw new AppError({ code: 'registry-address', message });
  }
  // The official registry answers a shorter query with status 422.
  if (query.trim() !== '' && query.trim().length < MIN_QUERY_LENGTH) {
    throw new AppError({
      code: 'invalid-input',
      message: 'Type at least three characters to search.',
    });
  }
  url.pathname = url.pathname.replace(/(\/v0(\.1)?(\/servers)?)?\/?$/, '/v0.1/servers');
  url.searchParams.set('version', 'latest');
  url.searchParams.set('limit', String(PAGE_SIZE));
  if (query.trim()) url.searchParams.set('search', query.trim());
  if (cursor) url.searchParams.set('cursor', cursor);
  return url;
}

function parsePage(json: string, url: URL): ListingPage {
  let response;
  try {
    response = responseSchema.parse(JSON.parse(json));
  } catch {
    const message = `${url.host} did not answer as an MCP registry does; check its address.`;
    throw new AppError({
      code: 'registry-reply',
      message,
      remedy: 'retry',
      detail: json.slice(0, 500),
    });
  }
  const rawEntries = response.servers ?? [];
  const entries = rawEntries.flatMap((entry) => entrySchema.safeParse(entry).data ?? []);
  const next = response.metadata?.nextCursor;
  return {
    listings: entries.filter((entry) => getEntryStatus(entry) !== 'deleted').map(toListing),
    skippedCount: rawEntries.length - entries.length,
    nextCursor: next === url.searchParams.get('cursor') ? undefined : next,
  };
}

/** A client of the MCP Registry API. It contacts nothing until it is asked to search. */
export class RegistryClient {
  readonly #cache = new Map<string, { time: number; page: ListingPage }>();
  readonly #now: () => number;
  readonly #timeoutMs: number;

  constructor({ now = Date.now, timeoutMs = 15_000 } = {}) {
    this.#now = now;
    this.#timeoutMs = timeoutMs;
  }

  async search(search: SearchRequest, signal: AbortSignal): Promise<ListingPage> {
    const url = buildSearchUrl(search);
    const cached = this.#cache.get(url.href);
    if (cached && this.#now() - cached.time < CACHE_TTL_MS) return cached.page;
    try {
      const page = parsePage(await this.#fetch(url, signal), url);
      this.#cache.delete(url.href);
      this.#cache.set(url.href, { time: this.#now(), page });
      for (const key of [...this.#cache.keys()].slice(0, -MAX_CACHED_PAGES))
        this.#cache.delete(key);
      return page;
    } catch (error) {
      if (cached && error instanceof AppError) return { ...cached.page, isStale: true };
      throw error;
    }
  }

  #fetch(url: URL, signal: AbortSignal): Promise<string> {
    const limits = { megabytes: MAX_RESPONSE_MEGABYTES, timeoutMs: this.#timeoutMs };
    return text(fetchBody(url, limits, signal));
  }
}
