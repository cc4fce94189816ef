import katex from 'katex';
import 'katex/dist/katex.min.css';

/** Falls back to the source text if KaTeX rejects `tex`. */
export function typeset(element: HTMLElement, tex: string, displayMode: boolean): void {
  try {
    katex.render(tex, element, { displayMode, strict: false, trust: false, maxSize: 20 });
  } catch {
    element.textContent = tex;
  }
  // A formula that scrolls must be reachable by keyboard.
  if (element.scrollWidth > element.clientWidth) element.tabIndex = 0;
}
