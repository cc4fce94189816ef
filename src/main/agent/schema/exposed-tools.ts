import {
  BUILTIN_SERVER_ID,
  type JsonObject,
  type ToolDefinition,
  type ToolRef,
} from '../../../shared/tools.ts';
import type { ModelTool } from '../../models/model.ts';
import { estimateTokens, truncateToTokens } from '../prompt/tokens.ts';
import type { Tool } from '../task.ts';
import { repairSchema } from './repair.ts';
import { findConstraints, mapDescriptions, type SimpleSchema, simplifySchema } from './simplify.ts';

interface PreparedTool {
  validationSchema: JsonObject;
  /** The schema that the model sees. */
  parameters: SimpleSchema;
  tokens: number;
}

/** A tool under the unique name that the model calls it by. */
export interface ExposedTool extends PreparedTool {
  name: string;
  description: string;
  tool: Tool;
}

/** The name that a step gives when it calls no tool. No tool is exposed under it. */
export const ANSWER = 'answer';
export const ID_KEY = /(^|[_-])(ids?|IDS?|uuid|guid)$|[a-z](Ids?|IDs?|Uuid)$|^id[_A-Z]/;
const MAX_NAME_LENGTH = 64;
const SHORT_DESCRIPTION_TOKENS = 30;
/** The tokens that a host's template adds around each definition. */
const WRAPPER_TOKENS = 8;
const preparedTools = new WeakMap<ToolDefinition, PreparedTool>();

export function toModelTool({ name, description, parameters }: ModelTool): ModelTool {
  return { name, description, parameters };
}

function countDefinitionTokens(tool: ModelTool): number {
  return estimateTokens(JSON.stringify(toModelTool(tool))) + WRAPPER_TOKENS;
}

export function prepareTool(definition: ToolDefinition): PreparedTool {
  let prepared = preparedTools.get(definition);
  if (!prepared) {
    const validationSchema = repairSchema(definition.inputSchema);
    const parameters = simplifySchema(validationSchema);
    const tokens = countDefinitionTokens({ ...definition, parameters });
    prepared = { validationSchema, parameters, tokens };
    preparedTools.set(definition, prepared);
  }
  return prepared;
}

/** Hosts accept only ASCII names in their `tools` field; a prompt can hold any script. */
export function sanitizeName(name: string, isNative: boolean): string {
  const invalid = isNative ? /[^\w-]+/g : /[^\p{L}\p{M}\p{N}_-]+/gu;
  return name.replace(invalid, '_').slice(-MAX_NAME_LENGTH).replace(/^_*$/, 'tool');
}

/** A name that several servers use gets its server's name as a prefix. */
export function exposeTools(tools: Tool[], isNative: boolean): ExposedTool[] {
  const toolsByName = Map.groupBy(tools, ({ definition }) => definition.name);
  const usedNames = new Set([ANSWER]);
  return tools.map((tool) => {
    const { definition, serverName } = tool;
    const isUnique = toolsByName.get(definition.name)?.length === 1;
    const fullName = isUnique ? definition.name : `${serverName}_${definition.name}`;
    const baseName = sanitizeName(fullName, isNative);
    let name = baseName;
    for (let suffix = 2; usedNames.has(name); suffix++) {
      name = sanitizeName(`${baseName}_${suffix}`, isNative);
    }
    usedNames.add(name);
    const hasLostLetters = baseName !== sanitizeName(fullName, false);
    const description = `${hasLostLetters ? `${fullName}: ` : ''}${definition.description}`;
    return { name, description, tool, ...prepareTool(definition) };
  });
}

export function listRequiredIds({ tool, parameters: { required = [] } }: ExposedTool): string[] {
  return tool.serverId === BUILTIN_SERVER_ID ? [] : required.filter((name) => ID_KEY.test(name));
}

export function getToolRef({ tool }: ExposedTool): ToolRef {
  return { serverId: tool.serverId, name: tool.definition.name };
}

export function findByRef(tools: ExposedTool[], ref: ToolRef): ExposedTool | undefined {
  return tools.find(
    ({ tool }) => tool.serverId === ref.serverId && tool.definition.name === ref.name,
  );
}

/** The first sentence, plus the constraints that `simplifySchema` appended. */
export function shortenDescription(description: string): string {
  const text = description.trim();
  const end = text.search(/(?<!\be\.g|\bi\.e)\.\s|[\n。]/);
  const firstSentence = end < 0 ? text : text.slice(0, end + 1).trim();
  const sentence = truncateToTokens(firstSentence, SHORT_DESCRIPTION_TOKENS);
  const constraints = sentence === text ? undefined : findConstraints(text);
  return constraints ? `${sentence} ${constraints}` : sentence;
}

export function shortenDefinition(tool: ExposedTool): ExposedTool {
  const shortened = {
    ...tool,
    description: shortenDescription(tool.description),
    parameters: mapDescriptions(tool.parameters, shortenDescription),
  };
  return { ...shortened, tokens: countDefinitionTokens(shortened) };
}
