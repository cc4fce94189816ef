import { useEffect, useId } from 'react';
import { create } from 'zustand';

const useStore = create(() => new Map<string, unknown>());

const hasValues = (values: Map<string, unknown>): boolean => values.values().some(Boolean);

/** Calls `listener` when the first form gains unsaved input, and when the last one loses it. */
export function subscribeToUnsavedInput(listener: (hasUnsavedInput: boolean) => void): void {
  useStore.subscribe((values, previousValues) => {
    if (hasValues(values) !== hasValues(previousValues)) listener(hasValues(values));
  });
}

/** For input outside `useFormState`: while `hasUnsavedInput`, closing the window asks first. */
export function useCloseGuard(hasUnsavedInput: boolean): void {
  const key = useId();
  useEffect(() => {
    if (!hasUnsavedInput) return undefined;
    useStore.setState((values) => new Map(values).set(key, true), true);
    return () => resetFormState(key);
  }, [key, hasUnsavedInput]);
}

/** Forgets the unsaved value of `key`. */
export function resetFormState(key: string): void {
  useStore.setState((values) => new Map([...values].filter(([other]) => other !== key)), true);
}

/**
 * Form state that outlives its component, so that leaving a tab, page or popover discards nothing.
 * The value is `savedValue` until it is set, and again after `reset`, which the form calls once it
 * has saved or the user has cancelled. It is held in memory only, since forms contain secrets.
 *
 * @param key Identifies the form and the record that it edits, such as `server:ID`.
 */
export function useFormState<Value>(
  key: string,
  savedValue: Value,
): [value: Value, setValue: (value: Value) => void, reset: () => void] {
  const unsavedValue = useStore((values) => values.get(key)) as Value | undefined;
  return [
    unsavedValue ?? savedValue,
    (value) => useStore.setState((values) => new Map(values).set(key, value), true),
    () => resetFormState(key),
  ];
}
