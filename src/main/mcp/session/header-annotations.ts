import { z } from 'zod';
import type { JsonObject } from '../../../shared/tools.ts';

const HEADER_KEYWORD = 'x-mcp-header';
const SCHEMA_MAP_KEYWORDS = [
  'properties',
  'patternProperties',
  'dependentSchemas',
  '$defs',
  'definitions',
];
const DATA_KEYWORDS = ['const', 'default', 'enum', 'examples'];

const annotationSchema = z.object({
  name: z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
  type: z.enum(['string', 'integer', 'boolean']),
  /** The keywords from the root of the schema to the annotation. */
  route: z.array(z.literal('properties')).min(1),
});

function findAnnotations(schema: unknown, keywordPath: string[]): unknown[] {
  if (typeof schema !== 'object' || schema === null) return [];
  return Object.entries(schema).flatMap(([keyword, value]) => {
    if (keyword === HEADER_KEYWORD)
      return [{ name: value, type: (schema as JsonObject).type, route: keywordPath }];
    if (DATA_KEYWORDS.includes(keyword)) return [];
    const subschemas = SCHEMA_MAP_KEYWORDS.includes(keyword)
      ? Object.values(value ?? {})
      : [value].flat();
    return subschemas.flatMap((subschema) => findAnnotations(subschema, [...keywordPath, keyword]));
  });
}

/**
 * Whether each argument annotated with `x-mcp-header` can be mirrored in a distinct HTTP header.
 */
export function hasValidHeaderAnnotations(schema: JsonObject): boolean {
  const { data: annotations } = z.array(annotationSchema).safeParse(findAnnotations(schema, []));
  if (!annotations) return false;
  return new Set(annotations.map(({ name }) => name.toLowerCase())).size === annotations.length;
}
