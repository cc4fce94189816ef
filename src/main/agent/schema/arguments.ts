import type { ErrorObject } from 'ajv';
import type { JsonObject } from '../../../shared/tools.ts';
import { isObject, mapValues, parseJson } from '../../../shared/json.ts';
import { getValidator, runWithTimeout } from './validator.ts';
import type { SimpleSchema } from './simplify.ts';
import type { ExposedTool } from './exposed-tools.ts';

export type CheckedArguments =
  | { valid: true; arguments: JsonObject; coerced: boolean }
  | { valid: false; validationError: string };

const MAX_ERROR_COUNT = 5;
const TOO_MANY_DIGITS = 'a number has too many digits to be sent exactly, except as a string';

function hasType(value: unknown, type: string): boolean {
  if (type === 'integer') return Number.isInteger(value);
  if (type === 'array') return Array.isArray(value);
  if (type === 'object') return isObject(value);
  return type === 'null' ? value === null : typeof value === type;
}

function getAlternatives(schema: SimpleSchema): SimpleSchema[] {
  return schema.anyOf?.flatMap(getAlternatives) ?? [schema];
}

function findMatchingAlternatives(value: unknown, schema: SimpleSchema): SimpleSchema[] {
  return getAlternatives(schema).filter(({ type = [] }) =>
    [type].flat().some((t) => hasType(value, t)),
  );
}

/** The alternative interpretation of a value: "3" as 3, 3 as "3", "[1]" as [1]. */
function reinterpretValue(value: unknown): unknown {
  if (Number.isSafeInteger(value) || typeof value === 'boolean') return String(value);
  if (typeof value !== 'string') return undefined;
  const parsed = parseJson(/^(true|false)$/i.test(value) ? value.toLowerCase() : value);
  const losesDigits = typeof parsed === 'number' && Math.abs(parsed) > Number.MAX_SAFE_INTEGER;
  return losesDigits ? undefined : parsed;
}

function coerceFields(
  value: JsonObject,
  { properties = {}, required = [] }: SimpleSchema,
): unknown {
  const fields = new Map(Object.entries(properties));
  const input = Object.entries(value).filter(([name, item]) => {
    const field = fields.get(name);
    const meansAbsent =
      item === null && field && findMatchingAlternatives(null, field).length === 0;
    return !meansAbsent || required.includes(name);
  });
  return mapValues(Object.fromEntries(input), (item, name) => coerce(item, fields.get(name)));
}

function coerce(input: unknown, schema: SimpleSchema | undefined): unknown {
  if (!schema) return input;
  const value = [input, reinterpretValue(input)].find(
    (reading) => findMatchingAlternatives(reading, schema).length,
  );
  if (value === undefined) return input;
  const [choice, ...others] = findMatchingAlternatives(value, schema);
  if (!choice || others.length > 0) return value;
  if (Array.isArray(value)) return value.map((item) => coerce(item, choice.items));
  if (isObject(value)) return coerceFields(value, choice);
  if (typeof value !== 'string') return value;
  const spellings = choice.enum?.filter(
    (option) => typeof option === 'string' && option.toLowerCase() === value.toLowerCase(),
  );
  return spellings?.length === 1 ? spellings[0] : value;
}

/** Reading JSON rounds a long number, such as an id, to another one. */
function hasRoundedNumber(value: unknown): boolean {
  if (typeof value !== 'number') {
    return typeof value === 'object' && Object.values(value ?? {}).some(hasRoundedNumber);
  }
  return Math.abs(value) > Number.MAX_SAFE_INTEGER && /\d{14}/.test(value.toExponential());
}

function describeError({ instancePath, message, params }: ErrorObject): string {
  const subject = instancePath
    ? `"${instancePath.slice(1).replaceAll('/', '.')}"`
    : 'the arguments';
  const detail = params.allowedValues ?? params.allowedValue ?? params.additionalProperty;
  return `${subject} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`;
}

/** Checks against the server's own schema. Coercion is tried only on what fails as it is. */
export async function checkArguments(
  tool: Pick<ExposedTool, 'validationSchema' | 'parameters'>,
  input: JsonObject,
): Promise<CheckedArguments> {
  try {
    if (hasRoundedNumber(input)) return { valid: false, validationError: TOO_MANY_DIGITS };
    const validate = await getValidator(tool.validationSchema);
    return runWithTimeout((): CheckedArguments => {
      if (validate(input)) return { valid: true, arguments: input as JsonObject, coerced: false };
      const coerced = coerce(input, tool.parameters) as JsonObject;
      if (validate(coerced)) return { valid: true, arguments: coerced, coerced: true };
      const errors = new Set(validate.errors?.map(describeError));
      return { valid: false, validationError: [...errors].slice(0, MAX_ERROR_COUNT).join('; ') };
    });
  } catch (error) {
    const cause = isObject(error) ? String(error.message) : String(error);
    return { valid: false, validationError: `the tool's schema could not be checked (${cause})` };
  }
}
