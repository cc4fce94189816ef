/** Accents, the vowel points of Hebrew and Arabic, and variation selectors. */
const OPTIONAL_MARKS = new RegExp(
  String.raw`[\p{M}&&[\u0300-\u036f\u0591-\u05c7\u064b-\u0652\p{Variation_Selector}]]`,
  'gv',
);

/** Letters that users type as ASCII, but that have no Unicode decomposition. */
const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
  '’': "'",
};
const SPECIAL_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');

/** Drops case, accents and width. The search index holds folded words, so a change needs a migration. */
export function normalizeForSearch(text: string): string {
  if (!/\P{ASCII}/u.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(OPTIONAL_MARKS, '')
    .replace(SPECIAL_LETTER, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC');
}
