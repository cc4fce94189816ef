import { normalizeForSearch } from '../../../shared/search-normalization.ts';

const MAX_ITEM_COUNT = 50;

export interface PaletteItem {
  id: string;
  title: string;
  /** The item's type label. Commands have none. */
  kind?: string;
  accelerator?: string;
  run: () => void;
}

/** Returns the items whose title contains every word of `query`, with prefix matches first. */
export function rankItems(items: PaletteItem[], query: string): PaletteItem[] {
  const phrase = normalizeForSearch(query.trim());
  const words = phrase.split(/\s+/);
  const prefixMatches: PaletteItem[] = [];
  const wordMatches: PaletteItem[] = [];
  for (const item of items) {
    const title = normalizeForSearch(item.title);
    if (title.startsWith(phrase)) prefixMatches.push(item);
    else if (words.every((word) => title.includes(word))) wordMatches.push(item);
    if (prefixMatches.length === MAX_ITEM_COUNT) break;
  }
  return [...prefixMatches, ...wordMatches].slice(0, MAX_ITEM_COUNT);
}
