/** For containers: `dir="auto"` ignores children that have their own `dir` attribute. */
export function getTextDirection(text: string): 'ltr' | 'rtl' {
  return /^\P{L}*[\u0590-\u08ff]/u.test(text.slice(0, 200)) ? 'rtl' : 'ltr';
}
