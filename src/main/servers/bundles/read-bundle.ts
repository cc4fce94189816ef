import path from 'node:path';
import { z } from 'zod';
import {
  type BundleInfo,
  type PlaceholderField,
  type ServerCandidate,
} from '../../../shared/server-candidates.ts';
import { serverDraftSchema, type StdioConfig } from '../../../shared/servers.ts';
import { mapTexts, replaceTokens } from '../../../shared/launch-texts.ts';
import { computeFileDigest } from '../../system/digest.ts';
import { type ImportContext, getPathModule } from '../import/context.ts';
import { parseLenientJson } from '../import/json.ts';
import { createBundleError, readArchive } from './archive.ts';

const scalarSchema = z.union([z.string(), z.number(), z.boolean()]).transform(String);

const commandSchema = z
  .object({
    command: z.string().min(1),
    args: z.array(scalarSchema),
    env: z.record(z.string(), scalarSchema),
  })
  .partial();

const settingSchema = z.object({
  type: z.string(),
  title: z.string().optional(),
  description: z.string().optional(),
  required: z.boolean().default(false),
  default: z.union([scalarSchema, z.array(scalarSchema)]).optional(),
  sensitive: z.boolean().optional(),
  multiple: z.boolean().optional(),
  min: z.number().optional(),
  max: z.number().optional(),
});

const manifestSchema = z.object({
  name: z.string().trim().min(1),
  display_name: z.string().trim().optional(),
  version: z.string().min(1),
  description: z.string(),
  author: z.object({ name: z.string() }),
  license: z.string().optional(),
  server: z.object({
    type: z.enum(['node', 'python', 'binary', 'uv']),
    entry_point: z.string().optional(),
    mcp_config: commandSchema
      .extend({ platform_overrides: z.record(z.string(), commandSchema).optional() })
      .optional(),
  }),
  tools: z.array(z.object({ name: z.string() })).default([]),
  user_config: z.record(z.string(), settingSchema).default({}),
  compatibility: z
    .object({ platforms: z.array(z.string()), runtimes: z.record(z.string(), z.string()) })
    .partial()
    .default({}),
});
type Manifest = z.infer<typeof manifestSchema>;

const FIELD_KINDS = new Map<string, PlaceholderField['kind']>([
  ['directory', 'directory'],
  ['file', 'file'],
  ['number', 'number'],
  ['boolean', 'boolean'],
]);

export function parseManifest(text: string): Manifest {
  const parsed = manifestSchema.safeParse(parseLenientJson(text));
  if (parsed.success) return parsed.data;
  const key = parsed.error.issues[0]?.path.join('.');
  throw createBundleError(`In the bundle's manifest, “${key}” is missing or not valid.`);
}

function buildLaunch({ server }: Manifest, directory: string, context: ImportContext): StdioConfig {
  const { type, entry_point: entryPoint, mcp_config: config } = server;
  const override = config?.platform_overrides?.[context.platform];
  const env = { ...config?.env, ...override?.env };
  const args = override?.args ?? config?.args ?? [];
  const command = override?.command ?? config?.command;
  if (command === undefined) {
    if (type !== 'uv' || !entryPoint)
      throw createBundleError("The bundle's manifest gives no command.");
    const run = ['run', '--directory', directory, entryPoint];
    return { kind: 'stdio', command: 'uv', args: [...run, ...args], env, cwd: directory };
  }
  const isInside = /^[\w.][^:]*[/\\]/.test(command) || command === entryPoint;
  const executable = isInside ? getPathModule(context).join(directory, command) : command;
  // macOS and most Linux systems have no executable called python.
  const needsPython3 = executable === 'python' && context.platform !== 'win32';
  return {
    kind: 'stdio',
    command: needsPython3 ? 'python3' : executable,
    args,
    env,
    cwd: directory,
  };
}

function buildFields(manifest: Manifest, expand: (text: string) => string): PlaceholderField[] {
  return Object.entries(manifest.user_config).map(([key, setting]) => {
    const { type, title, description, required, multiple, min, max } = setting;
    const defaultValue = setting.default ?? (type === 'boolean' ? 'false' : []);
    return {
      token: `\${user_config.${key}}`,
      label: title ?? key,
      kind: setting.sensitive ? 'secret' : (FIELD_KINDS.get(type) ?? 'text'),
      isDeclared: true,
      default: [defaultValue].flat().map(expand).join('\n'),
      description,
      required,
      multiple,
      min,
      max,
    };
  });
}

function getPathTokens(directory: string, context: ImportContext): Map<string, string> {
  const paths = getPathModule(context);
  return new Map([
    ['${__dirname}', directory],
    ['${HOME}', context.home],
    ['${DESKTOP}', paths.join(context.home, 'Desktop')],
    ['${DOCUMENTS}', paths.join(context.home, 'Documents')],
    ['${DOWNLOADS}', paths.join(context.home, 'Downloads')],
    ['${pathSeparator}', paths.sep],
    ['${/}', paths.sep],
  ]);
}

/** Describes the server of `manifest` as it runs from `directory`. */
export function toManifestCandidate(
  manifest: Manifest,
  directory: string,
  context: ImportContext,
): ServerCandidate {
  const pathTokens = getPathTokens(directory, context);
  const expand = (text: string): string => replaceTokens(text, pathTokens);
  const launch = mapTexts(buildLaunch(manifest, directory, context), expand);
  const { runtimes = {} } = manifest.compatibility;
  return {
    draft: serverDraftSchema.parse({ name: manifest.display_name || manifest.name, launch }),
    fields: buildFields(manifest, expand),
    notes: Object.entries(runtimes).map(([runtime, range]) => `It needs ${runtime} ${range}.`),
  };
}

/** Throws unless the archive has the executable or script that the manifest starts. */
function assertEntryPointExists(
  manifest: Manifest,
  fileNames: string[],
  context: ImportContext,
): void {
  const { command, args } = buildLaunch(manifest, '${__dirname}', context);
  const { type, entry_point: entryPoint } = manifest.server;
  // A package runner downloads what it runs.
  if (/^(npx|uvx|docker)$/.test(command)) return;
  const script = args.find(
    (arg) => /^[^-].*\.([cm]?[jt]s|py)$/.test(arg) && !arg.includes('${user_config'),
  );
  const target = command.startsWith('${__dirname}') ? command : (script ?? entryPoint);
  if (target === undefined) {
    if (type === 'binary' || args.length > 0) return;
    throw createBundleError("The bundle's manifest gives no entry point.");
  }
  const fileName = path.posix.join(
    '.',
    target.replace('${__dirname}', '').replace(/\$\{(\/|pathSeparator)\}|\\/g, '/'),
  );
  // Node.js and Windows each find a file without its extension, and a package by its directory.
  if (
    fileNames.some(
      (name) =>
        name.startsWith(fileName) && /^($|\.(exe|js)$|\/)/.test(name.slice(fileName.length)),
    )
  )
    return;
  throw createBundleError(`The bundle does not contain its entry point, ${fileName}.`);
}

/** Describes a `.mcpb` bundle as it would run once unpacked. */
export async function readBundle(
  file: string,
  context: ImportContext,
): Promise<ServerCandidate & { bundle: BundleInfo }> {
  const { manifestText, fileNames } = await readArchive(file);
  const manifest = parseManifest(manifestText);
  const { name, version, description, license } = manifest;
  const { platforms } = manifest.compatibility;
  if (platforms?.length && !platforms.includes(context.platform)) {
    throw createBundleError(
      `The bundle runs only on ${platforms.join(', ')}, not on ${context.platform}.`,
    );
  }
  assertEntryPointExists(manifest, fileNames, context);

  // Different code gets a different directory, and so a launch that persistent approvals do not cover.
  const sha256 = await computeFileDigest(file);
  const directoryName = `${name.replace(/\W+/g, '-').slice(0, 40)}-${sha256.slice(0, 12)}`;
  const directory = getPathModule(context).join(context.bundlesDirectory, directoryName);
  const author = manifest.author.name;
  const tools = manifest.tools.map((tool) => tool.name);
  const variables = Object.keys(buildLaunch(manifest, directory, context).env);
  const metadata = { name, version, description, author, license, tools, variables };
  return {
    ...toManifestCandidate(manifest, directory, context),
    bundle: { ...metadata, file: path.resolve(file), sha256, directory },
  };
}
