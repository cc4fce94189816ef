import type { Listing, ListingSource } from '../../../shared/api/discover.ts';
import type { ServerCandidate } from '../../../shared/server-candidates.ts';
import { type TransportConfig, serverDraftSchema } from '../../../shared/servers.ts';
import { getTargetName } from '../import/names.ts';
import type { Entry, Package, Remote } from './entry-schema.ts';
import { FieldCollector } from './field-collector.ts';

interface Runner {
  label: string;
  /** The words before the runtime's arguments. */
  prefix: string[];
  pinVersion: (identifier: string, version: string) => string[];
  /** The option that names a package registry other than the usual one. */
  sourceOption?: string;
}

const RUNNERS: Record<string, Runner> = {
  npm: {
    label: 'npm',
    prefix: ['npx', '-y'],
    pinVersion: (identifier, version) => [`${identifier}@${version}`],
    sourceOption: '--registry',
  },
  pypi: {
    label: 'PyPI',
    prefix: ['uvx'],
    pinVersion: (identifier, version) => [`${identifier}==${version}`],
    sourceOption: '--default-index',
  },
  nuget: {
    label: 'NuGet',
    prefix: ['dnx'],
    pinVersion: (identifier, version) => [`${identifier}@${version}`, '--yes', '--'],
    sourceOption: '--source',
  },
  oci: {
    label: 'Docker',
    prefix: ['docker', 'run', '-i', '--rm'],
    pinVersion: (image, version) => [getImageTag(image) ? image : `${image}:${version}`],
  },
};

const DEFAULT_PACKAGE_REGISTRY = /^https:\/\/([\w-]+\.)?(npmjs|pypi|nuget|docker)\.(org|io)(\/|$)/;

function getImageTag(image: string): string | undefined {
  return /:([^:/]+)$/.exec(image)?.[1];
}

function toCandidate(
  entry: Entry,
  launch: TransportConfig,
  { fields }: FieldCollector,
): ServerCandidate {
  const name = getTargetName(entry.server.name.replace(/^[^/]*\.(?=[^/]*\/)/, '')) ?? 'server';
  const settings = serverDraftSchema.omit({ launch: true }).parse({ name });
  const notes = ['Anyone can publish to a registry, and nobody has checked this server for you.'];
  return { draft: { ...settings, launch }, fields, notes };
}

function buildLaunch(
  listedPackage: Package,
  runner: Runner,
  version: string,
  collector: FieldCollector,
): TransportConfig {
  const { registryBaseUrl: base, registryType, identifier } = listedPackage;
  const isCustomRegistry = base !== undefined && !DEFAULT_PACKAGE_REGISTRY.test(base);
  const isImage = registryType === 'oci';
  const host = isImage && isCustomRegistry ? `${base.replace(/^\w+:\/\/|\/$/g, '')}/` : '';
  const target = identifier.startsWith(host) ? identifier : host + identifier;

  const env = collector.resolveRecord(listedPackage.environmentVariables);
  const runtimeArguments = listedPackage.runtimeArguments
    .map((argument) => collector.resolveArgument(argument))
    .filter((words) => words.length > 1 || !runner.prefix.includes(words[0] ?? ''));
  const [command = '', ...args] = [
    ...runner.prefix,
    ...(isCustomRegistry && runner.sourceOption ? [runner.sourceOption, base] : []),
    ...runtimeArguments.flat(),
    ...(isImage ? Object.keys(env).flatMap((name) => ['-e', name]) : []),
    ...runner.pinVersion(target, version),
    ...listedPackage.packageArguments.flatMap((argument) => collector.resolveArgument(argument)),
  ];
  return { kind: 'stdio', command, args, env };
}

/** Returns the source, or the reason why the package is not supported. */
function toPackageSource(entry: Entry, listedPackage: Package): ListingSource | string {
  const { registryType, identifier, fileSha256: sha256, transport } = listedPackage;
  if (registryType === 'mcpb') {
    if (!sha256 || !/^[\da-f]{64}$/i.test(sha256)) return 'Its bundle has no checksum.';
    return { label: 'Bundle', download: { url: identifier, sha256: sha256.toLowerCase() } };
  }
  const runner = Object.hasOwn(RUNNERS, registryType) ? RUNNERS[registryType] : undefined;
  if (!runner) return `Satchel cannot run packages of the type “${registryType}”.`;
  if (!/^[\w@][\w@./:[\],-]*$/.test(identifier)) return 'Its package has no valid name.';
  if (transport && transport.type !== 'stdio') {
    return 'It listens on a port: start it yourself, then add its address.';
  }
  const tag = registryType === 'oci' ? getImageTag(identifier) : undefined;
  const version = tag ?? listedPackage.version ?? entry.server.version;
  if (!/^[\w.+!-]+$/.test(version) || /^\D*$|\.x$/.test(version)) {
    return `It names no exact version, only “${version}”.`;
  }
  const collector = new FieldCollector();
  const launch = buildLaunch(listedPackage, runner, version, collector);
  return { label: runner.label, candidate: toCandidate(entry, launch, collector) };
}

function toRemoteSource(entry: Entry, remote: Remote): ListingSource | string {
  if (!/^(https?:\/\/|\{)/.test(remote.url)) return 'Its address is not http or https.';
  const collector = new FieldCollector();
  const launch: TransportConfig = {
    kind: 'remote',
    url: collector.resolveTemplate(remote.url, remote.variables),
    transport: remote.type === 'sse' ? 'sse' : 'http',
    headers: collector.resolveRecord(remote.headers),
  };
  const label = launch.transport === 'sse' ? 'Remote (SSE)' : 'Remote';
  return { label, candidate: toCandidate(entry, launch, collector) };
}

export function getEntryStatus(entry: Entry): string | undefined {
  return entry._meta?.['io.modelcontextprotocol.registry/official']?.status;
}

export function toListing(entry: Entry): Listing {
  const { name, title, description = '', version, websiteUrl, repository } = entry.server;
  const outcomes = [
    ...entry.server.packages.map((listedPackage) => toPackageSource(entry, listedPackage)),
    ...entry.server.remotes.map((remote) => toRemoteSource(entry, remote)),
  ];
  const sources = outcomes.filter((outcome) => typeof outcome !== 'string');
  const unsupportedReason = outcomes.find((outcome) => typeof outcome === 'string');
  return {
    name,
    title: title ?? name.replace(/^.*\//, ''),
    description,
    version,
    website: websiteUrl ?? repository?.url,
    deprecated: getEntryStatus(entry) === 'deprecated',
    sources,
    unsupportedReason:
      sources.length > 0 ? undefined : (unsupportedReason ?? 'It lists no package or address.'),
  };
}
