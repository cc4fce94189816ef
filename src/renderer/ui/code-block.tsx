import { clsx } from 'clsx';
import type { ReactNode } from 'react';

/** Raw text that wraps, and scrolls once it is tall. */
export function CodeBlock(props: { children: ReactNode; className?: string }): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard
    <pre tabIndex={0} className={clsx('max-h-72 overflow-y-auto code-block', props.className)}>
      {props.children}
    </pre>
  );
}
