import { Tooltip } from '@base-ui/react/tooltip';
import type { ReactNode } from 'react';
import { findLandmark } from './anchor.ts';
import { Kbd } from './kbd.tsx';

interface TooltipPopupProps {
  anchor: HTMLElement;
  label: string;
  shortcut?: string;
  onClose: () => void;
}

export function TooltipPopup(props: TooltipPopupProps): ReactNode {
  const { anchor, label, shortcut, onClose } = props;
  return (
    <Tooltip.Root
      open
      disableHoverablePopup
      onOpenChange={(_open, details) => {
        // Escape must also propagate, to close a dialog or stop a reply.
        details.allowPropagation();
        onClose();
      }}
    >
      <Tooltip.Portal container={findLandmark(anchor)} className="contents">
        <Tooltip.Positioner anchor={anchor} positionMethod="fixed" sideOffset={6} className="z-50">
          <Tooltip.Popup
            role="tooltip"
            className="flex max-w-72 items-center gap-2 popup rounded-md px-2 py-1 text-xs"
          >
            {label}
            {shortcut && <Kbd keys={shortcut} />}
          </Tooltip.Popup>
        </Tooltip.Positioner>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
