import { Dialog } from '@base-ui/react/dialog';
import { clsx } from 'clsx';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';

const widths = { sm: 'max-w-md', md: 'max-w-xl', lg: 'max-w-3xl' };

export interface DialogPopupProps {
  title: string;
  description?: ReactNode;
  size?: keyof typeof widths;
  /** Buttons, the main one last. They stay in view while the body scrolls. */
  footer?: ReactNode;
  /** Renders only the children, without a heading, padding or close button. */
  bare?: boolean;
  children?: ReactNode;
  onClose: () => void;
}

interface InputTrackingProps {
  hasUnsavedInput: boolean;
  onInput: (field: EventTarget) => void;
  /** Rendered inside the dialog's root, so that Escape closes only the topmost dialog. */
  nestedDialog: ReactNode;
}

export function DialogPopup(props: DialogPopupProps & InputTrackingProps): ReactNode {
  const { title, size = 'md', bare, children, onClose } = props;
  return (
    // A click on the backdrop does not close a form.
    <Dialog.Root
      open
      disablePointerDismissal={Boolean(props.footer)}
      onOpenChange={() => onClose()}
    >
      <Dialog.Portal>
        <Dialog.Backdrop forceRender className="fixed inset-0 z-40 animate-appear bg-backdrop" />
        <Dialog.Viewport
          data-modal
          data-unsaved={props.hasUnsavedInput || undefined}
          onInput={(event) => props.onInput(event.target)}
          className="fixed inset-0 z-40 flex items-start justify-center px-6 pt-[10vh] pb-6"
        >
          <Dialog.Popup
            aria-label={title}
            className={clsx(
              'relative flex max-h-full w-full flex-col popup rounded-xl',
              widths[size],
            )}
          >
            {bare ? children : <Frame {...props} />}
          </Dialog.Popup>
        </Dialog.Viewport>
      </Dialog.Portal>
      {props.nestedDialog}
    </Dialog.Root>
  );
}

function Frame({ title, description, footer, children }: DialogPopupProps): ReactNode {
  return (
    <>
      <div className="space-y-1 py-4 pr-12 pl-5 wrap-anywhere">
        <Dialog.Title className="text-base font-semibold">{title}</Dialog.Title>
        {description && (
          <Dialog.Description render={<div />} className="text-muted">
            {description}
          </Dialog.Description>
        )}
      </div>
      {children && <div className="min-h-0 overflow-y-auto px-5 pt-1 pb-5">{children}</div>}
      {footer && (
        <div className="flex items-center justify-end gap-2 border-t px-5 py-3">{footer}</div>
      )}
      {/* Last, so that the first field takes the focus when the dialog opens. */}
      <Dialog.Close
        aria-label="Close"
        className="absolute top-3.5 right-3.5 rounded-md p-1.5 text-muted hover:bg-hover hover:text-ink"
      >
        <X />
      </Dialog.Close>
    </>
  );
}
