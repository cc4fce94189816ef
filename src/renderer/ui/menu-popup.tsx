import { Menu } from '@base-ui/react/menu';
import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import { type FocusEvent, type ReactNode, useState } from 'react';
import { isPressOn, findLandmark, type Placement, returnOnTab } from './anchor.ts';

interface MenuAction {
  label: string;
  onSelect: () => void;
  icon?: LucideIcon;
  danger?: boolean;
  disabled?: boolean;
}

/** `false` is left out, so that an entry can be written as `condition && {…}`. */
export type MenuEntry = MenuAction | { heading: string } | 'separator' | false;

interface MenuPopupProps extends Pick<Placement, 'align'> {
  anchor: HTMLElement;
  /** The pointer position of a context menu. */
  point?: DOMRect;
  items: MenuEntry[];
  onClose: () => void;
}

/** Focuses the first item when the menu was opened with the keyboard. */
function focusFirstItem({ target, currentTarget: menu, relatedTarget }: FocusEvent): void {
  if (target !== menu || menu.contains(relatedTarget) || !menu.matches(':focus-visible')) return;
  menu.querySelector<HTMLElement>('[role=menuitem]')?.focus();
}

export function MenuPopup(props: MenuPopupProps): ReactNode {
  const { anchor, point, items, align = 'start', onClose } = props;
  const [opener] = useState(() => (point ? document.activeElement : anchor));

  // Base UI would restore the focus after the item's action, and so take it from a field that the
  // action has just focused.
  function restoreFocus(): void {
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  }

  return (
    <Menu.Root
      open
      modal={false}
      onOpenChange={(open, { reason, event }) => {
        if (reason === 'escape-key') restoreFocus();
        if (!open && (point || !isPressOn(anchor, reason, event))) onClose();
      }}
    >
      <Menu.Portal container={findLandmark(anchor)} className="contents">
        <Menu.Positioner
          anchor={point ? { getBoundingClientRect: () => point } : anchor}
          positionMethod="fixed"
          align={align}
          sideOffset={4}
          className="z-50"
        >
          <Menu.Popup
            finalFocus={false}
            onFocus={focusFirstItem}
            onKeyDownCapture={(event) => returnOnTab(event, anchor, onClose)}
            className="max-h-(--available-height) max-w-96 min-w-44 overflow-y-auto popup p-1 text-sm"
          >
            {items.map((entry, index) => (
              <Entry key={index} entry={entry} beforeSelect={restoreFocus} />
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}

function Entry({ entry, beforeSelect }: { entry: MenuEntry; beforeSelect: () => void }): ReactNode {
  if (entry === false) return null;
  if (entry === 'separator') return <hr className="-mx-1 my-1" />;
  if ('heading' in entry) {
    return <div className="px-2 py-1 text-xs font-medium text-muted">{entry.heading}</div>;
  }

  const { label, onSelect, icon: Icon, danger, disabled } = entry;
  return (
    <Menu.Item
      onClick={() => {
        beforeSelect();
        onSelect();
      }}
      disabled={disabled}
      className={clsx('option', danger && 'text-danger')}
    >
      {Icon && <Icon className={clsx(!danger && 'text-muted')} />}
      <span className="mr-auto truncate pr-3">{label}</span>
    </Menu.Item>
  );
}
