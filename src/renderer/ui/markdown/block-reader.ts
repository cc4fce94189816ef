import { lexBlocks, type MarkdownToken } from './syntax.ts';

/**
 * Counts the leading blocks that appended text cannot change. The last two are excluded, because a
 * line such as "2" joins the preceding list once its period arrives.
 */
function countStableBlocks(blocks: MarkdownToken[], source: string): number {
  const last = blocks.findLastIndex((block) => block.type !== 'space');
  const firstOpen = blocks.findLastIndex((block, index) => index < last && block.type !== 'space');
  let offset = 0;
  let stable = 0;
  for (const [index, block] of blocks.entries()) {
    // The lexer rewrites `raw` for a few block types, and their end offsets are then unknown.
    if (index >= firstOpen || !source.startsWith(block.raw, offset)) break;
    offset += block.raw.length;
    if (source.endsWith('\n\n', offset)) stable = index + 1;
  }
  return stable;
}

/** Returns an incremental lexer, which parses only the tail while its input grows by appending. */
export function createBlockReader(): (text: string) => MarkdownToken[] {
  let stable: MarkdownToken[] = [];
  let stableText = '';

  return (text) => {
    const source = text.replace(/\r\n?/g, '\n');
    if (!source.startsWith(stableText)) {
      stable = [];
      stableText = '';
    }
    const tail = source.slice(stableText.length);
    const tailBlocks = lexBlocks(tail);
    const blocks = stable.concat(tailBlocks);
    for (const block of tailBlocks.slice(0, countStableBlocks(tailBlocks, tail))) {
      stable.push(block);
      stableText += block.raw;
    }
    return blocks;
  };
}
