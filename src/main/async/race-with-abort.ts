import { addAbortListener } from 'node:events';

/** Rejects with `signal.reason` when `signal` aborts. The work behind `promise` is not cancelled. */
export function raceWithAbort<Value>(promise: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    const listener = addAbortListener(signal, () => reject(signal.reason));
    void promise.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}
