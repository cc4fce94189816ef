import { isDeepStrictEqual } from 'node:util';
import { mapValues } from '../../../shared/json.ts';
import { mapTexts } from '../../../shared/launch-texts.ts';
import type { Host } from '../../../shared/models.ts';
import { listMissingSecrets, resolveLaunch } from '../../../shared/secrets.ts';
import type { ServerConfig, TransportConfig } from '../../../shared/servers.ts';
import { getPublicUrl, isUrlIncomplete } from '../../../shared/host-secrets.ts';

const PLACEHOLDER = /\$\{\w+\}/g;

/**
 * Maps the id of each backed-up item to the existing item that it corresponds to: the one with its
 * id, or else an equivalent one, preferably with its name. Each existing item is matched once.
 */
export function matchExisting<Item extends { id: string; name: string }>(
  backedUp: readonly Item[],
  existing: readonly Item[],
  isEquivalent: (backedUp: Item, existing: Item) => boolean,
): Map<string, Item> {
  const matches = new Map<string, Item>();
  const unmatched = new Set(existing);
  const criteria: (typeof isEquivalent)[] = [
    (a, b) => a.id === b.id,
    (a, b) => a.name === b.name && isEquivalent(a, b),
    isEquivalent,
  ];
  for (const isMatch of criteria) {
    for (const item of backedUp.filter(({ id }) => !matches.has(id))) {
      const match = [...unmatched].find((candidate) => isMatch(item, candidate));
      if (match && unmatched.delete(match)) matches.set(item.id, match);
    }
  }
  return matches;
}

/** Two known but different keys, in `apiKey` or in `url`, are two accounts. */
export function isSameHost(a: Host, b: Host): boolean {
  const hasPlaceholder = isUrlIncomplete(a.url) || isUrlIncomplete(b.url);
  const getUrl = (host: Host): string =>
    (hasPlaceholder ? getPublicUrl(host) : host.url).replace(/\/$/, '');
  const areKeysCompatible = !a.apiKey || !b.apiKey || a.apiKey === b.apiKey;
  return a.provider === b.provider && getUrl(a) === getUrl(b) && areKeysCompatible;
}

/** Compares everything but the secrets whose value one of the two lacks. */
export function isSameServer(a: ServerConfig, b: ServerConfig): boolean {
  const unknownKeys = new Set([a, b].flatMap(listUnknownKeys));
  const hasAllSecrets = [a, b].every((server) => listMissingSecrets(server).length === 0);
  const normalize = (server: ServerConfig): unknown[] => {
    const template = hasAllSecrets ? resolveLaunch(server) : server.launch;
    const launch = mapTexts(template, (text) => text.replaceAll(PLACEHOLDER, '${}'));
    const values = mapValues(getNamedValues(launch), (value, key) => unknownKeys.has(key) || value);
    return launch.kind === 'remote'
      ? [launch.url.replace(/\/$/, ''), values]
      : [launch.command, launch.args, launch.cwd, values];
  };
  return isDeepStrictEqual(normalize(a), normalize(b));
}

/** A backup of version 1 has a placeholder for every variable and header, even a plain one. */
function listUnknownKeys(server: ServerConfig): string[] {
  const values = Object.entries(getNamedValues(resolveLaunch(server)));
  return values.filter(([, value]) => value.search(PLACEHOLDER) >= 0).map(([key]) => key);
}

function getNamedValues(launch: TransportConfig): Record<string, string> {
  return launch.kind === 'remote' ? launch.headers : launch.env;
}
