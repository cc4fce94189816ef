/** A ref callback. `autoFocus` would run before a popup records the previously focused element. */
export function focusOnNextFrame(element: HTMLElement | null): void {
  requestAnimationFrame(() => element?.focus());
}
