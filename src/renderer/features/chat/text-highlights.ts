import { findSearchTerms, type TextSpan } from './occurrences.ts';

const REPAINT_DELAY_MS = 250;

type FindSpans = (text: string) => TextSpan[];

function getTextNodes(element: Element): Text[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  while (walker.nextNode()) {
    const node = walker.currentNode as Text;
    if (!node.parentElement?.closest('.select-none, .katex-mathml')) nodes.push(node);
  }
  return nodes;
}

/** A range can span several text nodes, as in highlighted code or partly bold text. */
function findRangesInElement(element: Element, findSpans: FindSpans): Range[] {
  const nodes = getTextNodes(element);
  const nodeOffsets: number[] = [];
  let text = '';
  for (const { data } of nodes) {
    nodeOffsets.push(text.length);
    text += data;
  }

  function getBoundaryPoint(offset: number): [Node, number] {
    const index = nodeOffsets.findLastIndex((nodeOffset) => nodeOffset <= offset);
    return [nodes[index] ?? element, offset - (nodeOffsets[index] ?? 0)];
  }

  return findSpans(text).map(({ start, end }) => {
    const range = new Range();
    range.setStart(...getBoundaryPoint(start));
    const [node, lastOffset] = getBoundaryPoint(end - 1);
    range.setEnd(node, lastOffset + 1);
    return range;
  });
}

/** Runs `findSpans` on the text of each `data-findable` element in `root`, including `root`. */
export function findRanges(root: Element, findSpans: FindSpans): Range[] {
  const selector = '[data-findable]';
  const elements = root.matches(selector) ? [root] : [...root.querySelectorAll(selector)];
  return elements.flatMap((element) => findRangesInElement(element, findSpans));
}

/** Centers `range` in each scrollable ancestor. Its element may be larger than the viewport. */
export function scrollToRange(range: Range): void {
  for (let box = range.startContainer.parentElement; box; box = box.parentElement) {
    if (!getComputedStyle(box).overflow.includes('auto')) continue;
    const viewport = box.getBoundingClientRect();
    const { top, left, right } = range.getBoundingClientRect();
    const isClippedHorizontally = left < viewport.left || right > viewport.right;
    box.scrollBy({
      top: top - viewport.top - viewport.height / 2,
      left: isClippedHorizontally ? left - viewport.left - viewport.width / 2 : 0,
    });
  }
}

/**
 * Registers the CSS highlight `name`, and recomputes it when the content of `root` changes, as it
 * does when messages load, stream or get syntax highlighting. Returns a function that removes it.
 */
export function highlightRanges(name: string, root: Node, getRanges: () => Range[]): () => void {
  let timer: number | undefined;
  function repaint(): void {
    timer = undefined;
    CSS.highlights.set(name, new Highlight(...getRanges()));
  }
  const observer = new MutationObserver(() => {
    timer ??= window.setTimeout(repaint, REPAINT_DELAY_MS);
  });
  observer.observe(root, { childList: true, characterData: true, subtree: true });
  repaint();
  return () => {
    observer.disconnect();
    clearTimeout(timer);
    CSS.highlights.delete(name);
  };
}

/**
 * Scrolls to the first of `terms` in `root` and highlights all of them. Returns a function that
 * removes the highlight, or undefined if no term is rendered there.
 */
export function revealSearchTerms(root: Element, terms: string[]): (() => void) | undefined {
  const getRanges = (): Range[] => findRanges(root, (text) => findSearchTerms(terms, text));
  const [firstRange] = getRanges();
  if (!firstRange) return undefined;
  scrollToRange(firstRange);
  return highlightRanges('search-term', root, getRanges);
}
