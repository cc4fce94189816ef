import type { ReactNode } from 'react';

const sharedNames = { Up: '↑', Down: '↓', Left: '←', Right: '→', Escape: 'Esc' };
const keyNames: Record<string, string> = navigator.userAgent.includes('Macintosh')
  ? { ...sharedNames, CmdOrCtrl: '⌘', Shift: '⇧', Alt: '⌥', Ctrl: '⌃', Enter: '↩', Backspace: '⌫' }
  : { ...sharedNames, CmdOrCtrl: 'Ctrl' };

interface KbdProps {
  /** An Electron accelerator, such as `CmdOrCtrl+K`. */
  keys: string;
  /** Excludes the keys from the accessible name of the enclosing button. */
  decorative?: boolean;
}

export function Kbd({ keys, decorative }: KbdProps): ReactNode {
  return (
    <span aria-hidden={decorative} className="inline-flex shrink-0 gap-0.5">
      {keys.split('+').map((key) => (
        <kbd
          key={key}
          className="min-w-4.5 rounded-sm border border-current/20 px-1 text-center font-sans text-2xs font-normal text-muted in-[.bg-accent]:text-on-accent"
        >
          {keyNames[key] ?? key}
        </kbd>
      ))}
    </span>
  );
}
