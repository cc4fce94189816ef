import type { z } from 'zod';

/** Returns undefined if `text` is not JSON or does not match `schema`. */
export function readJson<Value>(text: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** For a schema whose fields are all optional: an invalid field gets its default. */
export function readFields<Schema extends z.ZodObject>(
  fields: Record<string, unknown>,
  schema: Schema,
): z.output<Schema> {
  const result = schema.safeParse(fields);
  if (result.success) return result.data;
  const invalidNames = new Set(result.error.issues.map((issue) => issue.path[0]));
  const validEntries = Object.entries(fields).filter(([name]) => !invalidNames.has(name));
  return schema.parse(Object.fromEntries(validEntries));
}
