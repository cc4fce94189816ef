const CONTROL_SELECTOR =
  'button, a, summary, [type=checkbox], [type=radio], [role=menuitem], [role=option]';

/**
 * Makes a double click on any control count as one click. The first click often replaces the
 * control (Send becomes Stop) or opens a dialog, so the later clicks are dropped wherever they
 * land. A control that is meant to be clicked in quick succession sets `data-repeatable`.
 */
export function suppressDoubleClicks(): void {
  let startedOnControl = false;

  function filterEvent(event: MouseEvent): void {
    const control = event.target instanceof Element ? event.target.closest(CONTROL_SELECTOR) : null;
    const isSingleClickControl = control !== null && !control.hasAttribute('data-repeatable');
    // `detail` is the click count, by the system's double-click interval. It is 0 for a key press.
    if (event.detail <= 1) {
      if (event.type === 'mousedown') startedOnControl = isSingleClickControl;
    } else if (startedOnControl || isSingleClickControl) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  }

  for (const type of ['mousedown', 'mouseup', 'click', 'dblclick'] as const) {
    window.addEventListener(type, filterEvent, { capture: true });
  }
}
