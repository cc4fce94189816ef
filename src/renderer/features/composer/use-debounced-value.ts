import { useEffect, useState } from 'react';

const DEBOUNCE_MS = 200;

/** Returns `value` once it has been unchanged for `DEBOUNCE_MS`. Initially undefined. */
export function useDebouncedValue<Value>(value: Value): Value | undefined {
  const [debouncedValue, setDebouncedValue] = useState<Value>();
  useEffect(() => {
    const timer = setTimeout(() => setDebouncedValue(value), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return debouncedValue;
}
