import { truncateToTokens } from '../prompt/tokens.ts';
import { type ExposedTool, shortenDescription } from './exposed-tools.ts';
import { mapDescriptions, type SimpleSchema } from './simplify.ts';

/** From most to least detailed. `full` adds parameter descriptions to `described`. */
export const DETAIL_LEVELS = ['full', 'described', 'signature', 'name'] as const;
export type DetailLevel = (typeof DETAIL_LEVELS)[number];

const MAX_PARAMETER_TOKENS = 400;

/** Required properties first, then optional ones sorted, which is the order that grammars enforce. */
export function listProperties(schema: SimpleSchema): [string, SimpleSchema][] {
  const { properties = {}, required = [] } = schema;
  const entries = Object.entries(properties);
  return [
    ...entries.filter(([name]) => required.includes(name)),
    ...entries
      .filter(([name]) => !required.includes(name))
      .toSorted(([a], [b]) => (a < b ? -1 : 1)),
  ];
}

function formatProperties(schema: SimpleSchema): string {
  const fields = listProperties(schema).map(([name, property]) => {
    const type = formatType(property);
    const optional = schema.required?.includes(name) ? '' : '?';
    const description = property.description ? ` (${property.description})` : '';
    return `${name}${optional}${type === 'string' ? '' : `: ${type}`}${description}`;
  });
  return fields.join(', ');
}

function formatType(schema: SimpleSchema): string {
  if (schema.anyOf) return schema.anyOf.map(formatType).join('|');
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join('|');
  if (schema.properties) return `{${formatProperties(schema)}}`;
  if (schema.items) return `[${formatType(schema.items)}]`;
  const types = [schema.type].flat();
  return types.length > 4 ? 'any' : types.join('|');
}

/** A definition as one line, such as `add_note(text, tags?: [string]): Add a note.` */
export function formatSignature(tool: ExposedTool, level: DetailLevel): string {
  if (level === 'name') return tool.name;
  const parameters = mapDescriptions(tool.parameters, (description) =>
    level === 'full' ? shortenDescription(description) : undefined,
  );
  const properties = truncateToTokens(formatProperties(parameters), MAX_PARAMETER_TOKENS);
  const description = level === 'signature' ? '' : shortenDescription(tool.description);
  return `${tool.name}(${properties})${description && `: ${description}`}`;
}
