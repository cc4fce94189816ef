import { useEffect, useEffectEvent, useState } from 'react';
import { type ErrorInfo, toErrorInfo } from '../../shared/errors.ts';

export interface AsyncState<Value> {
  /** Absent while loading for the first time. */
  value?: Value;
  errorInfo?: ErrorInfo;
  reload: () => void;
}

/** Calls `load` on mount and whenever `key` changes. The result for an outdated key is ignored. */
export function useAsyncState<Value>(
  load: () => Promise<Value>,
  key: unknown = null,
): AsyncState<Value> {
  const [outcome, setOutcome] = useState<Omit<AsyncState<Value>, 'reload'>>({});
  const [attempt, setAttempt] = useState(0);
  const onLoad = useEffectEvent(load);

  useEffect(() => {
    let isCurrent = true;
    onLoad().then(
      (value) => isCurrent && setOutcome({ value }),
      (error: unknown) => isCurrent && setOutcome({ errorInfo: toErrorInfo(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [key, attempt]);

  return { ...outcome, reload: () => setAttempt((count) => count + 1) };
}
