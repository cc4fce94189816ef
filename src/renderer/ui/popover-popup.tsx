import { Popover } from '@base-ui/react/popover';
import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { isPressOn, findLandmark, type Placement, returnOnTab } from './anchor.ts';

interface PopoverPopupProps extends Placement {
  anchor: HTMLElement;
  label: string;
  className?: string;
  children: ReactNode;
  onClose: () => void;
}

export function PopoverPopup(props: PopoverPopupProps): ReactNode {
  const { anchor, label, side, align = 'start', className, children, onClose } = props;
  return (
    <Popover.Root
      open
      onOpenChange={(open, { reason, event }) => {
        if (!open && !isPressOn(anchor, reason, event)) onClose();
      }}
    >
      <Popover.Portal container={findLandmark(anchor)} className="contents">
        <Popover.Positioner
          anchor={anchor}
          positionMethod="fixed"
          side={side}
          align={align}
          sideOffset={6}
          collisionPadding={8}
          collisionAvoidance={{ align: 'shift' }}
          className="z-40"
        >
          <Popover.Popup
            onKeyDownCapture={(event) => returnOnTab(event, anchor, onClose)}
            aria-label={label}
            className={clsx(
              'max-h-(--available-height) max-w-(--available-width) overflow-y-auto popup text-sm',
              className,
            )}
          >
            {children}
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
