import type { Links } from 'marked';
import { createContext } from 'react';
import type { MarkdownToken } from './syntax.ts';

/** Link and footnote definitions, which any block can reference. */
export interface Definitions {
  links: Links;
  notes: Map<string, { number: number; text: string }>;
}

export function isDefinition(block: MarkdownToken): boolean {
  return block.type === 'def' || block.type === 'note';
}

export function collectDefinitions(blocks: MarkdownToken[]): Definitions {
  const links: Links = Object.create(null);
  const notes: Definitions['notes'] = new Map();
  for (const block of blocks) {
    if (block.type === 'def') links[block.tag] ??= block;
    if (block.type === 'note' && !notes.has(block.label)) {
      notes.set(block.label, { number: notes.size + 1, text: block.text });
    }
  }
  return { links, notes };
}

export const DefinitionsContext = createContext(collectDefinitions([]));
