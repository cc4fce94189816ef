import path from 'node:path';
import type { FeaturedServer } from '../../../shared/api/discover.ts';
import type { PlaceholderField, ServerCandidate } from '../../../shared/server-candidates.ts';
import { serverDraftSchema } from '../../../shared/servers.ts';

const MCP_PROJECT = 'Model Context Protocol';

function createCandidate(
  name: string,
  words: string[],
  fields: PlaceholderField[] = [],
  env = {},
): ServerCandidate {
  const [command, ...args] = words;
  const draft = serverDraftSchema.parse({ name, launch: { kind: 'stdio', command, args, env } });
  return { draft, fields, notes: [`The first start downloads it with ${command}.`] };
}

const DIRECTORIES_FIELD: PlaceholderField = {
  token: '${FOLDERS}',
  label: 'Folders',
  description: 'It can read and change files in these, and nowhere else. One on each line.',
  kind: 'directory',
  required: true,
  multiple: true,
};

const REPOSITORY_FIELD: PlaceholderField = {
  token: '${REPOSITORY}',
  label: 'Repository',
  description: 'The folder that holds .git.',
  kind: 'directory',
  required: true,
};

const TIME_ZONE_FIELD: PlaceholderField = {
  token: '${TIME_ZONE}',
  label: 'Home time zone',
  description: "Such as Europe/Lisbon. Without one, this computer's is used.",
  kind: 'text',
  required: false,
  flag: '--local-timezone',
};

const BROWSER_FIELD: PlaceholderField = {
  token: '${BROWSER}',
  label: 'Browser',
  description: 'It must be installed. It starts with an empty profile, so you are not signed in.',
  kind: 'text',
  required: true,
  default: 'chrome',
  choices: ['chrome', 'msedge'],
};

/** Servers from their original publishers, each pinned to one version. */
export function listFeaturedServers(dataDirectory: string): FeaturedServer[] {
  const memoryFile: PlaceholderField = {
    token: '${MEMORY_FILE}',
    label: 'Memory file',
    description: 'Where it keeps what it is told. The file is created if it is missing.',
    kind: 'file',
    required: true,
    default: path.join(dataDirectory, 'memory.jsonl'),
  };
  return [
    {
      id: 'files',
      title: 'Files',
      description: 'Read, search, write and move files in the folders that you choose.',
      publisher: MCP_PROJECT,
      usesNetwork: false,
      candidate: createCandidate(
        'files',
        ['npx', '-y', '@modelcontextprotocol/server-filesystem@2026.8.31', DIRECTORIES_FIELD.token],
        [DIRECTORIES_FIELD],
      ),
    },
    {
      id: 'git',
      title: 'Git',
      description: 'Read the history and changes of a repository, and make commits.',
      publisher: MCP_PROJECT,
      usesNetwork: false,
      candidate: createCandidate(
        'git',
        ['uvx', 'mcp-server-git==2026.10.19', '--repository', REPOSITORY_FIELD.token],
        [REPOSITORY_FIELD],
      ),
    },
    {
      id: 'memory',
      title: 'Memory',
      description: 'Remember people, projects and facts from one chat to the next.',
      publisher: MCP_PROJECT,
      usesNetwork: false,
      candidate: createCandidate(
        'memory',
        ['npx', '-y', '@modelcontextprotocol/server-memory@2026.8.31'],
        [memoryFile],
        { MEMORY_FILE_PATH: memoryFile.token },
      ),
    },
    {
      id: 'time',
      title: 'Time',
      description: 'Tell the time anywhere, and convert it between time zones.',
      publisher: MCP_PROJECT,
      usesNetwork: false,
      candidate: createCandidate(
        'time',
        ['uvx', 'mcp-server-time==2026.10.19', '--local-timezone', TIME_ZONE_FIELD.token],
        [TIME_ZONE_FIELD],
      ),
    },
    {
      id: 'fetch',
      title: 'Fetch',
      description: 'Read any web page as text, those on your own network included.',
      publisher: MCP_PROJECT,
      usesNetwork: true,
      candidate: createCandidate('fetch', ['uvx', 'mcp-server-fetch==2026.10.24']),
    },
    {
      id: 'browser',
      title: 'Browser',
      description: 'Open sites in a real browser, click, type and take screenshots.',
      publisher: 'Microsoft',
      usesNetwork: true,
      candidate: createCandidate(
        'browser',
        ['npx', '-y', '@playwright/mcp@0.0.88', '--isolated', '--browser', BROWSER_FIELD.token],
        [BROWSER_FIELD],
      ),
    },
  ];
}
