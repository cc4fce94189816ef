import type { ReactNode } from 'react';

/** Invisible and direction-changing characters, except tabs and line breaks. */
const INVISIBLE_RUN =
  /((?:(?![\t\n]|\r\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])+)/u;

function formatCodePoints(run: string): string {
  const hex = Array.from(run, (character) => character.codePointAt(0)?.toString(16) ?? '');
  return hex.map((digits) => `U+${digits.toUpperCase().padStart(4, '0')}`).join(' ');
}

/** For text that the user must verify: invisible characters are displayed as code points. */
export function VisibleText({ text }: { text: string }): ReactNode {
  return (
    <bdi dir="ltr">
      {text.split(INVISIBLE_RUN).map((segment, index) =>
        index % 2 === 0 ? (
          segment
        ) : (
          <mark key={index} className="rounded-sm bg-warning-soft px-0.5 font-mono text-warning">
            {formatCodePoints(segment)}
          </mark>
        ),
      )}
    </bdi>
  );
}
