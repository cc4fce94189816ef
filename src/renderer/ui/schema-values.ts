import type { Entry, SchemaField } from './schema-fields.ts';

/** Has neither `value` nor `error` for an optional field that is empty. */
type ParseResult = { value?: unknown; error?: string };

function checkRange(
  value: unknown,
  size: number,
  minimum: unknown,
  maximum: unknown,
  unit = '',
): ParseResult {
  if (typeof minimum === 'number' && size < minimum)
    return { error: `At least ${minimum}${unit}.` };
  if (typeof maximum === 'number' && size > maximum) return { error: `At most ${maximum}${unit}.` };
  return { value };
}

function readNumber({ kind, schema }: SchemaField, text: string): ParseResult {
  const value = Number(text);
  if (!Number.isFinite(value)) return { error: 'Enter a number.' };
  if (kind === 'integer' && !Number.isSafeInteger(value)) return { error: 'Enter a whole number.' };
  return checkRange(value, value, schema.minimum, schema.maximum);
}

/** Ignores the schema's `pattern`, which is untrusted and could block the main thread. */
function readText({ schema }: SchemaField, text: string): ParseResult {
  if (schema.format === 'uri' && !URL.canParse(text)) return { error: 'Enter a whole address.' };
  if (schema.format === 'email' && !/^[^@\s]+@[^@\s]+$/.test(text)) {
    return { error: 'Enter an email address.' };
  }
  return checkRange(
    text,
    Array.from(text).length,
    schema.minLength,
    schema.maxLength,
    ' characters',
  );
}

function readJson({ schema }: SchemaField, text: string): ParseResult {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return { error: 'This is not valid JSON. Text needs double quotes.' };
  }
  const isList = Array.isArray(value);
  if (schema.type === 'array' && !isList) return { error: 'Enter a list, in square brackets.' };
  if (schema.type === 'object' && (isList || typeof value !== 'object' || value === null)) {
    return { error: 'Enter an object, in curly brackets.' };
  }
  return { value };
}

function readSelection(
  { kind, choices, required, schema }: SchemaField,
  selectedIndexes: number[],
): ParseResult {
  const values = choices
    .filter((_, index) => selectedIndexes.includes(index))
    .map(({ value }) => value);
  if (values.length === 0 && !required) return {};
  if (kind === 'choices')
    return checkRange(values, values.length, schema.minItems, schema.maxItems);
  return values.length === 0 ? { error: 'Choose one.' } : { value: values[0] };
}

export function readEntry(field: SchemaField, entry: Entry): ParseResult {
  if (typeof entry === 'boolean') return { value: entry };
  if (Array.isArray(entry)) return readSelection(field, entry);
  const text = field.kind === 'text' ? entry : entry.trim();
  if (text === '') return field.required ? { error: 'Fill this in.' } : {};
  if (field.kind === 'text') return readText(field, text);
  return field.kind === 'json' ? readJson(field, text) : readNumber(field, text);
}
