import {
  cloneElement,
  type HTMLAttributes,
  type KeyboardEvent,
  type ReactElement,
  type RefAttributes,
} from 'react';

export type Trigger = ReactElement<HTMLAttributes<HTMLElement> & RefAttributes<HTMLElement>>;

export interface Placement {
  side?: 'top' | 'bottom' | 'left' | 'right';
  align?: 'start' | 'center' | 'end';
}

interface PopupControl {
  kind: 'menu' | 'dialog';
  open: boolean;
  setOpen: (open: boolean) => void;
  setAnchor: (anchor: HTMLElement | null) => void;
}

/** Makes `trigger` toggle a popup, without loading the popup's library in advance. */
export function getPopupTriggerProps(trigger: Trigger, control: PopupControl): Trigger {
  return cloneElement(trigger, {
    ref: control.setAnchor,
    'aria-haspopup': control.kind,
    'aria-expanded': control.open,
    onClick: () => control.setOpen(!control.open),
  });
}

/** A popup is mounted in its anchor's landmark, where a screen reader expects it. */
export function findLandmark(anchor: Element): HTMLElement {
  return anchor.closest<HTMLElement>('main, nav, [role=dialog]') ?? document.body;
}

/** The anchor's own click closes its popup; closing on the press too would reopen it. */
export function isPressOn(anchor: Element, reason: string, event: Event): boolean {
  const target = event instanceof FocusEvent ? event.relatedTarget : event.target;
  const isOutsideEvent = reason === 'outside-press' || reason === 'focus-out';
  return isOutsideEvent && target instanceof Node && anchor.contains(target);
}

function hasTabStop(popup: Element, from: Element, direction: number): boolean {
  return [...popup.querySelectorAll<HTMLElement>(':not(:disabled)')].some(
    (element) =>
      element.tabIndex >= 0 &&
      from.compareDocumentPosition(element) & direction &&
      element.checkVisibility(),
  );
}

/** Tabbing out of a popup closes it and focuses its anchor, instead of the end of the page. */
export function returnOnTab(event: KeyboardEvent, anchor: HTMLElement, close: () => void): void {
  const { currentTarget: popup, target } = event;
  if (event.key !== 'Tab' || !(target instanceof Element) || !popup.contains(target)) return;
  const direction = event.shiftKey
    ? Node.DOCUMENT_POSITION_PRECEDING
    : Node.DOCUMENT_POSITION_FOLLOWING;
  if (hasTabStop(popup, target, direction)) return;
  event.preventDefault();
  anchor.focus();
  close();
}
