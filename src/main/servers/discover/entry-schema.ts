import { z } from 'zod';

/** Registries write an absent value as null, as an empty text or not at all. */
function makeOptional<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodType<z.output<Schema> | undefined> {
  return z.preprocess(
    (value) => (value === null || value === '' ? undefined : value),
    schema.optional(),
  );
}

function makeOptionalList<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>[]> {
  return z
    .array(schema)
    .nullish()
    .transform((items) => items ?? []);
}

const text = makeOptional(z.union([z.string(), z.number(), z.boolean()]).transform(String));

const variableSchema = z.object({
  description: text,
  value: text,
  default: text,
  format: text,
  choices: makeOptionalList(z.string()),
  isRequired: makeOptional(z.boolean()),
  isSecret: makeOptional(z.boolean()),
  isRepeated: makeOptional(z.boolean()),
});
const variables = makeOptional(z.record(z.string(), variableSchema));

const inputSchema = variableSchema.extend({ variables });
export type Input = z.infer<typeof variableSchema> & Partial<z.infer<typeof inputSchema>>;

const namedInputs = makeOptionalList(inputSchema.extend({ name: z.string().min(1) }));

const argumentSchema = inputSchema.extend({ type: text, name: text, valueHint: text });
export type Argument = z.infer<typeof argumentSchema>;

const packageSchema = z.object({
  registryType: z.string(),
  registryBaseUrl: text,
  identifier: z.string(),
  version: text,
  fileSha256: text,
  transport: makeOptional(z.object({ type: z.string() })),
  runtimeArguments: makeOptionalList(argumentSchema),
  packageArguments: makeOptionalList(argumentSchema),
  environmentVariables: namedInputs,
});
export type Package = z.infer<typeof packageSchema>;

const remoteSchema = z.object({
  type: z.string(),
  url: z.string(),
  variables,
  headers: namedInputs,
});
export type Remote = z.infer<typeof remoteSchema>;

export const entrySchema = z.object({
  server: z.object({
    name: z.string().min(1),
    title: text,
    description: text,
    version: z.string(),
    websiteUrl: text,
    repository: makeOptional(z.object({ url: text })),
    packages: makeOptionalList(packageSchema),
    remotes: makeOptionalList(remoteSchema),
  }),
  _meta: makeOptional(
    z.object({
      'io.modelcontextprotocol.registry/official': makeOptional(z.object({ status: text })),
    }),
  ),
});
export type Entry = z.infer<typeof entrySchema>;

/** Entries are checked one by one, so that an invalid one does not fail the page. */
export const responseSchema = z.object({
  servers: z.array(z.unknown()).nullable(),
  metadata: makeOptional(z.object({ nextCursor: text })),
});
