export type DecimalSeparator = '.' | ',';

export const DECIMAL_SEPARATORS: DecimalSeparator[] = ['.', ','];

/** A double represents every decimal number of up to 15 digits. Longer integers are identifiers. */
const LONG_IDENTIFIER = /^(?:-?\d{16,}|\+\d{10,})$/;
const UNIT = new RegExp(
  `(?:[A-Z]{1,2}(?=\\$))?\\p{Sc}|%|zł|Kč|kr\\.?|円|元|${Intl.supportedValuesOf('currency').join('|')}`,
  'u',
);
const PLAIN_NUMBER = /^-?(?:0|[1-9]\d{0,14})$/;
// Digit groups of 2 are the Indian convention. A leading zero marks a code, such as 007.
const UNSIGNED_NUMBER = {
  '.': /^(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[,\s'’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|(?=\.))(?:\.\d+(?:e[+-]?\d+)?|e[+-]\d+)?$/i,
  ',': /^(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.\s'’]\d{3})+)(?:,\d+(?:e[+-]?\d+)?|e[+-]\d+)?$/i,
};

/** Returns the currency or percent sign in `text`. */
export function findUnit(text: string): string | undefined {
  return UNIT.exec(text)?.[0];
}

/** Accepts digit grouping, a unit, and the accounting forms `(5)` and `5-`. */
export function parseNumber(text: string, separator: DecimalSeparator): number | undefined {
  if (PLAIN_NUMBER.test(text)) return Number(text);
  if (text.length > 40 || !/\p{Nd}/u.test(text)) return undefined;
  const halfWidthText = text.replaceAll(/[！-～]/g, (character) => character.normalize('NFKC'));
  if (LONG_IDENTIFIER.test(halfWidthText)) return undefined;
  const signed = halfWidthText.replace(UNIT, '').trim();
  const negated = /^(?:[-−–](.+)|(.+)-|\((.+)\))$/.exec(signed)?.slice(1).join('');
  const unsigned = (negated ?? signed.replace(/^\+/, '')).trim();
  if (!UNSIGNED_NUMBER[separator].test(unsigned)) return undefined;
  const value = Number(
    separator === '.'
      ? unsigned.replaceAll(/[,\s'’]/g, '')
      : unsigned.replaceAll(/[.\s'’]/g, '').replace(',', '.'),
  );
  if (!Number.isFinite(value)) return undefined;
  return negated === undefined ? value : -value;
}

export function isNumber(text: string): boolean {
  return DECIMAL_SEPARATORS.some((separator) => parseNumber(text, separator) !== undefined);
}
