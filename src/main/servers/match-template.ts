import type { FieldValues } from '../../shared/server-candidates.ts';
import { createTokenPattern } from '../../shared/launch-texts.ts';

/** The values of `tokens` that turn `template` into `text`, or undefined if none do. */
export function matchTemplate(
  template: string,
  tokens: string[],
  text: string,
): FieldValues | undefined {
  if (tokens.length === 0) return template === text ? {} : undefined;
  // Literal text is at the even indexes, and tokens are at the odd ones.
  const parts = template.split(createTokenPattern(tokens));
  const values: FieldValues = {};
  if (!text.startsWith(parts[0] ?? '')) return undefined;
  let offset = parts[0]?.length ?? 0;
  for (let index = 1; index < parts.length; index += 2) {
    const [token = '', literal = ''] = parts.slice(index);
    const isLast = index === parts.length - 2;
    const end = isLast ? text.lastIndexOf(literal) : text.indexOf(literal, offset);
    if (end < offset) return undefined;
    values[token] = text.slice(offset, end);
    offset = end + literal.length;
  }
  return offset === text.length ? values : undefined;
}
