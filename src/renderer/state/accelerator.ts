type KeyPress = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey'>;

const printable = /^[!-~]$/;

/** Digits and non-Latin letters are identified by their physical key. */
function getKeyName({ key, code }: KeyPress): string {
  if (key === '+') return '=';
  const [, letter, digit] = /^(?:Key(.)|Digit(.))$/.exec(code) ?? [];
  if (letter && !printable.test(key)) return letter;
  if (digit && !'=/-'.includes(key)) return digit;
  return key.length === 1 ? key.toUpperCase() : key.replace('Arrow', '');
}

/** Converts a key press to an Electron accelerator. */
export function getAccelerator(press: KeyPress, isMac: boolean): string {
  const key = getKeyName(press);
  const parts = [
    (isMac ? press.metaKey : press.ctrlKey) && 'CmdOrCtrl',
    (isMac ? press.ctrlKey : press.metaKey) && 'Super',
    press.altKey && 'Alt',
    // Many layouts need Shift to type punctuation, so Shift is ignored for those keys.
    press.shiftKey && !/^\W$/.test(key) && 'Shift',
    key,
  ];
  return parts.filter(Boolean).join('+');
}
