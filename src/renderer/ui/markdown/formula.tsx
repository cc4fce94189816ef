import { type ReactNode, useLayoutEffect, useRef } from 'react';

export function Formula({ tex, display }: { tex: string; display: boolean }): ReactNode {
  const ref = useRef<HTMLSpanElement>(null);

  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    element.textContent = tex;
    // One task per formula, so that many formulas do not block the main thread.
    void import('./typeset.ts').then(({ typeset }) =>
      setTimeout(typeset, 0, element, tex, display),
    );
  }, [tex, display]);

  return <span ref={ref} dir="ltr" className="markdown-math" data-display={display || undefined} />;
}
