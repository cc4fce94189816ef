import type { ReactNode } from 'react';

/** Only http, https and mailto URLs become links. The main process validates them again. */
export function Link({ href, children }: { href: string; children: ReactNode }): ReactNode {
  if (!/^(?:https?:\/\/|mailto:)/i.test(href)) return <span title={href}>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="text-accent underline">
      {children}
    </a>
  );
}
