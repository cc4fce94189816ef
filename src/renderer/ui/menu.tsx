import { Link2 } from 'lucide-react';
import { cloneElement, type MouseEvent, type ReactNode, useState } from 'react';
import { type Placement, getPopupTriggerProps, type Trigger } from './anchor.ts';
import type { MenuEntry } from './menu-popup.tsx';
import { createLazyComponent } from './lazy-component.tsx';

const MenuPopup = createLazyComponent(async () => (await import('./menu-popup.tsx')).MenuPopup);

export type { MenuEntry };

interface MenuProps extends Pick<Placement, 'align'> {
  trigger: Trigger;
  items: MenuEntry[];
}

export function Menu({ trigger, items, align }: MenuProps): ReactNode {
  const [open, setOpen] = useState(false);
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  return (
    <>
      {getPopupTriggerProps(trigger, { kind: 'menu', open, setOpen, setAnchor })}
      {open && anchor && <MenuPopup {...{ anchor, items, align }} onClose={() => setOpen(false)} />}
    </>
  );
}

interface ContextMenuProps {
  items: MenuEntry[];
  /** One element, which opens the menu on a right click or the menu key. */
  children: Trigger;
}

/** Inputs and selections need the native edit menu. Events from portals are ignored as well. */
function needsNativeMenu({ target, currentTarget }: MouseEvent): boolean {
  if (!(target instanceof Element) || !currentTarget.contains(target)) return true;
  return target.closest('input, textarea') !== null || getSelection()?.type === 'Range';
}

function getLinkEntries(link: string | undefined): MenuEntry[] {
  if (!link) return [];
  const onSelect = (): Promise<void> => navigator.clipboard.writeText(link);
  return [{ label: 'Copy link', icon: Link2, onSelect }, 'separator'];
}

export function ContextMenu({ items, children }: ContextMenuProps): ReactNode {
  const [opened, setOpened] = useState<{ anchor: HTMLElement; point: DOMRect; link?: string }>();
  return (
    <>
      {cloneElement(children, {
        onContextMenu: (event) => {
          if (needsNativeMenu(event)) return;
          event.preventDefault();
          const point = new DOMRect(event.clientX, event.clientY);
          const link = (event.target as Element).closest('a')?.href;
          setOpened({ anchor: event.currentTarget, point, link });
        },
      })}
      {opened && (
        <MenuPopup
          anchor={opened.anchor}
          point={opened.point}
          items={[...getLinkEntries(opened.link), ...items]}
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  );
}
