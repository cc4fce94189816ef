import MiniSearch from 'minisearch';
import type { CallPart } from '../../../shared/messages.ts';
import { normalizeForSearch } from '../../../shared/search-normalization.ts';
import { BUILTIN_SERVER_ID, createTextResult, type ToolDefinition } from '../../../shared/tools.ts';
import { type ExposedTool, shortenDescription } from '../schema/exposed-tools.ts';
import { formatSignature } from '../schema/signature.ts';
import type { Tool } from '../task.ts';
import { splitWords } from './excerpt.ts';
import { createLoopTool } from './loop-tool.ts';

const DEFINITION: ToolDefinition = {
  name: 'find_tools',
  description:
    "Get the definitions of more tools, by their names, their server's name or keywords.",
  inputSchema: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
  readOnly: true,
};
const MAX_MATCH_COUNT = 10;

const indexes = new WeakMap<ExposedTool[], MiniSearch>();

function buildIndex(tools: ExposedTool[]): MiniSearch {
  const index = new MiniSearch({
    fields: ['name', 'server', 'description'],
    tokenize: (text) => splitWords(text.replace(/(?<=\p{Ll})(?=\p{Lu})|[_.-]/gu, ' ')),
    processTerm: normalizeForSearch,
    searchOptions: { boost: { name: 2, server: 3 }, prefix: true, fuzzy: 0.2 },
  });
  index.addAll(
    tools.map(({ name, description, tool }, id) => ({
      id,
      name,
      server: tool.serverName,
      description: shortenDescription(description),
    })),
  );
  return index;
}

/** The best matches for `query`, best first. */
export function searchTools(tools: ExposedTool[], query: string): ExposedTool[] {
  const index = indexes.get(tools) ?? buildIndex(tools);
  indexes.set(tools, index);
  return index
    .search(query)
    .slice(0, MAX_MATCH_COUNT)
    .flatMap(({ id }) => tools[id] ?? []);
}

/** The tools that `call` returned, if it was a call to `find_tools`. */
export function listFoundTools(call: CallPart, tools: ExposedTool[]): ExposedTool[] {
  const { serverId, name } = call.tool;
  const isSearch = serverId === BUILTIN_SERVER_ID && name === DEFINITION.name;
  return isSearch && call.state === 'done' ? searchTools(tools, String(call.arguments.query)) : [];
}

export function createFindToolsTool(listTools: () => ExposedTool[]): Tool {
  return createLoopTool(DEFINITION, async (args) => {
    const matches = searchTools(listTools(), args.query as string);
    const signatures = matches.map((tool) => formatSignature(tool, 'described'));
    return createTextResult(signatures.join('\n') || 'No tool matches.', matches.length === 0);
  });
}
