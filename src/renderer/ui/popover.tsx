import { type ReactNode, useState } from 'react';
import { type Placement, getPopupTriggerProps, type Trigger } from './anchor.ts';
import { createLazyComponent } from './lazy-component.tsx';

const PopoverPopup = createLazyComponent(
  async () => (await import('./popover-popup.tsx')).PopoverPopup,
);

interface PopoverProps extends Placement {
  trigger: Trigger;
  /** The accessible name of the popup. */
  label: string;
  /** Pass `open` and `onOpenChange` to control the popover, for example from a command. */
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  /** Width and padding. */
  className?: string;
  /** Mounted only while open. */
  children: ReactNode;
}

export function Popover({ trigger, open, onOpenChange, ...popup }: PopoverProps): ReactNode {
  const [ownOpen, setOwnOpen] = useState(false);
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const isOpen = open ?? ownOpen;

  function setOpen(next: boolean): void {
    setOwnOpen(next);
    onOpenChange?.(next);
  }

  return (
    <>
      {getPopupTriggerProps(trigger, { kind: 'dialog', open: isOpen, setOpen, setAnchor })}
      {isOpen && anchor && (
        <PopoverPopup {...popup} anchor={anchor} onClose={() => setOpen(false)} />
      )}
    </>
  );
}
