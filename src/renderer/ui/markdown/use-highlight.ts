import { useEffect, useRef, useState } from 'react';
import type { CodeChunk } from './highlight.ts';

const MAX_LENGTH = 200_000;
/** A worker that posts no message for this long is idle or stuck, and is terminated. */
const IDLE_TIMEOUT_MS = 10_000;
/** Each result costs a frame, so streaming code is highlighted at most this often. */
const THROTTLE_MS = 300;

let worker: Worker | undefined;
let idleTimer: ReturnType<typeof setTimeout> | undefined;
const pendingCallbacks: ((chunks: CodeChunk[]) => void)[] = [];

function resetIdleTimer(): void {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => {
    worker?.terminate();
    worker = undefined;
    pendingCallbacks.length = 0;
  }, IDLE_TIMEOUT_MS);
}

/** Grammars are slow to compile and can be slow to match, so they run off the main thread. */
function highlightInWorker(code: string, language: string): Promise<CodeChunk[]> {
  worker ??= new Worker(new URL('./highlight.worker.ts', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }: MessageEvent<CodeChunk[]>) => {
    resetIdleTimer();
    pendingCallbacks.shift()?.(data);
  };
  if (pendingCallbacks.length === 0) resetIdleTimer();
  worker.postMessage({ code, language });
  return new Promise((resolve) => pendingCallbacks.push(resolve));
}

interface Highlighted {
  code: string;
  language?: string;
  chunks: CodeChunk[];
}

const EMPTY_RESULT: Highlighted = { code: '', chunks: [] };

/** Returns the highlighted prefix of `code`, which grows as the worker responds. */
export function useHighlight(code: string, language: string): Highlighted {
  const [latest, setLatest] = useState(EMPTY_RESULT);
  const busy = useRef(false);
  const nextRequestTime = useRef(0);
  const highlighted =
    latest.language === language && code.startsWith(latest.code) ? latest : EMPTY_RESULT;

  useEffect(() => {
    if (busy.current || highlighted.code === code || code.length > MAX_LENGTH) return;
    const timer = setTimeout(async () => {
      busy.current = true;
      nextRequestTime.current = performance.now() + THROTTLE_MS;
      const stableChunks = highlighted.chunks.slice(0, -1);
      const offset = stableChunks.reduce((sum, chunk) => sum + chunk.length, 0);
      const chunks = await highlightInWorker(code.slice(offset), language);
      busy.current = false;
      setLatest({ code, language, chunks: [...stableChunks, ...chunks] });
    }, nextRequestTime.current - performance.now());
    return () => clearTimeout(timer);
  }, [code, highlighted, language, latest]);

  return highlighted;
}
