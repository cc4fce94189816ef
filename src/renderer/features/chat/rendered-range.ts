/** The index range of a branch's messages that is rendered. Its size is bounded. */
export interface RenderedRange {
  start: number;
  /** `Infinity` when the range reaches the end of the branch, so that it includes new messages. */
  end: number;
}

const BATCH_SIZE = 4;
const MAX_RENDERED_COUNT = 60;
const VIEWPORT_LINE_COUNT = 36;

function clampRange(length: number, start: number, end: number): RenderedRange {
  return { start: Math.max(0, start), end: end >= length ? Infinity : end };
}

export function getRangeAround(index: number, length: number): RenderedRange {
  return clampRange(length, index - BATCH_SIZE + 1, index + BATCH_SIZE);
}

/** Estimates from their text length how many of the last messages fill the viewport. */
export function getInitialRange(
  length: number,
  getTextLength: (index: number) => number,
): RenderedRange {
  let start = length;
  for (let lines = 0; start > 0 && lines < VIEWPORT_LINE_COUNT;) {
    start -= 1;
    lines += 3 + getTextLength(start) / 60;
  }
  return { start, end: Infinity };
}

export function extendBackward(range: RenderedRange, length: number): RenderedRange {
  const start = Math.max(0, range.start - BATCH_SIZE);
  return clampRange(length, start, Math.min(range.end, start + MAX_RENDERED_COUNT));
}

export function extendForward(range: RenderedRange, length: number): RenderedRange {
  const end = Math.min(range.end + BATCH_SIZE, length);
  return clampRange(length, Math.max(range.start, end - MAX_RENDERED_COUNT), end);
}

/** Keeps a range valid and bounded after the branch grew, shrank or was swapped. */
export function fitRange(range: RenderedRange, length: number): RenderedRange {
  if (range.start >= length) return getRangeAround(length - 1, length);
  const end = Math.min(range.end, length);
  return clampRange(length, Math.max(range.start, end - MAX_RENDERED_COUNT), end);
}
