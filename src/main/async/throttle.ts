/** Calls `callback` with the first value immediately, then with the latest once per `intervalMs`. */
export function throttle<Value>(
  intervalMs: number,
  callback: (value: Value) => void,
): (value: Value) => void {
  let isThrottled = false;
  let pendingValues: Value[] = [];

  function endInterval(): void {
    isThrottled = false;
    for (const value of pendingValues.splice(0)) handleValue(value);
  }

  function handleValue(value: Value): void {
    if (isThrottled) {
      pendingValues = [value];
      return;
    }
    isThrottled = true;
    setTimeout(endInterval, intervalMs);
    callback(value);
  }
  return handleValue;
}
