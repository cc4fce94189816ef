import type { ParseOptions, SchemaOptions } from 'yaml';
import { createImportError } from './context.ts';
import { parseServersJson, normalizeSpaces, stripLeadingComments } from './json.ts';

const TOML_KEY = /^[ \t]*(\[[ "]*mcp_servers[". \]]|mcp_servers[\w.-]*[ \t]*=)/m;
const YAML_KEY = /^[ \t]*(mcpServers|servers|extensions|command|cmd|url|uri):(\s|$)/m;
const JSON_START = /^(?:[{[]|,?\s*["“][^"”\n]*["”]\s*:)/;
/** YAML also reads an object as JavaScript and Python print it. */
const LOOSE_OBJECT_START = /^\{\s*[\w']/;

/** The YAML library compares every key with every other. */
const MAX_YAML_LENGTH = 100_000;
const YAML_OPTIONS: ParseOptions & SchemaOptions = {
  // With no numbers in the schema, a value such as 007 stays as it was typed.
  schema: 'failsafe',
  customTags: ['null', 'bool'],
  merge: true,
  // It would quote the line of each error, however many and however long.
  prettyErrors: false,
};

async function loadParser(format: 'TOML' | 'YAML'): Promise<(text: string) => unknown> {
  if (format === 'TOML') return (await import('smol-toml')).parse;
  const { parse, YAMLError } = await import('yaml');
  return (text) => {
    if (text.length > MAX_YAML_LENGTH) throw new Error('it is over 100,000 characters');
    try {
      return parse(text, YAML_OPTIONS);
    } catch (error) {
      if (!(error instanceof YAMLError)) throw error;
      throw Object.assign(error, { line: text.slice(0, error.pos[0]).split('\n').length });
    }
  };
}

async function parseFormat(format: 'TOML' | 'YAML', text: string): Promise<unknown> {
  const parse = await loadParser(format);
  try {
    // Web pages put no-break spaces around keys; inside quotes they may be meant.
    return parse(text.replace(/^[^"'\n]+/gm, normalizeSpaces));
  } catch (error) {
    const { message, line } = error as Error & { line?: number };
    const cause = message.split('\n')[0]?.replace(/^Invalid TOML document: |[:.]$/g, '');
    throw createImportError(
      `The ${format} cannot be read: ${cause}${line ? `, on line ${line}` : ''}.`,
    );
  }
}

/** Parses a configuration in whichever format it has. Returns undefined for any other text. */
export async function parseDocument(text: string, fileName = ''): Promise<unknown> {
  if (/\.ya?ml$/i.test(fileName)) return parseFormat('YAML', text);
  if (/\.toml$/i.test(fileName) || TOML_KEY.test(text)) return parseFormat('TOML', text);
  const start = stripLeadingComments(text);
  if (LOOSE_OBJECT_START.test(start)) return parseFormat('YAML', start);
  if (JSON_START.test(start)) return parseServersJson(text);
  return YAML_KEY.test(text) ? parseFormat('YAML', text) : undefined;
}
