import { AppError } from '../../../shared/errors.ts';
import { isObject } from '../../../shared/json.ts';
import { looksLikeEntry, type NamedEntry } from './entry.ts';

const SERVER_LIST_KEYS = ['mcpServers', 'servers', 'context_servers', 'mcp_servers', 'mcp.servers'];

function toNamedEntries(list: unknown): NamedEntry[] {
  if (Array.isArray(list)) return list.map((entry: unknown) => ({ entry }));
  if (!isObject(list)) return [];
  const named = Object.entries(list).map(([name, entry]) => ({ name, entry }));
  // A text beside the servers is a comment or a `$schema`.
  return named.filter(({ name, entry }) => isObject(entry) || !/^[$_/#]/.test(name));
}

function listSectionEntries(section: Record<string, unknown>): NamedEntry[] {
  const disabledNames = [section.disabledMcpServers, section.disabledMcpjsonServers].flat();
  if (isObject(section.mcp)) disabledNames.push(...[section.mcp.excluded].flat());
  return SERVER_LIST_KEYS.flatMap((key) => toNamedEntries(section[key])).map((named) => ({
    ...named,
    inputs: section.inputs,
    disabled: named.name !== undefined && disabledNames.includes(named.name),
  }));
}

/** The entries under the keys that apps use for servers, including per-project ones. */
export function findListedEntries(document: unknown, workspace?: string): NamedEntry[] {
  if (!isObject(document)) return [];
  const projects = isObject(document.projects) ? Object.entries(document.projects) : [];
  const sections = [[workspace, document], [workspace, document.mcp], ...projects] as const;
  return sections.flatMap(([directory, section]) =>
    isObject(section)
      ? listSectionEntries(section).map((named) => ({ ...named, workspace: directory }))
      : [],
  );
}

/** Also accepts a fragment of a configuration: one entry, or several with their names. */
export function extractEntries(document: unknown, workspace?: string): NamedEntry[] {
  if (looksLikeEntry(document)) return [{ entry: document, inputs: document.inputs, workspace }];
  const listed = findListedEntries(document, workspace);
  if (listed.length > 0) return listed;
  // goose keeps its servers under `extensions`, which means something else in other apps' settings.
  const list = isObject(document) ? (document.extensions ?? document) : document;
  const unlisted = toNamedEntries(list).map((named) => ({ ...named, workspace }));
  const isServer = ({ entry }: NamedEntry): boolean =>
    entry instanceof AppError ||
    looksLikeEntry(entry) ||
    (isObject(entry) && ('args' in entry || 'command' in entry));
  return unlisted.some(isServer) ? unlisted : [];
}
