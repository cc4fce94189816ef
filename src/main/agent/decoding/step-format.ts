import { type StepCheck, WRITE_GOALS } from '../../../shared/messages.ts';
import type { JsonObject } from '../../../shared/tools.ts';
import { ANSWER, type ExposedTool } from '../schema/exposed-tools.ts';
import { listProperties } from '../schema/signature.ts';
import { mapDescriptions } from '../schema/simplify.ts';

/** What the model may do in one step. */
export interface StepOptions {
  tools: ExposedTool[];
  /** Tools that can only be named, because their definition or an id is still unknown. */
  nameOnlyTools?: ExposedTool[];
  canAnswer: boolean;
}

export const NO_APP = 'none';

export function createObjectSchema(properties: JsonObject): JsonObject {
  return { type: 'object', properties, required: Object.keys(properties) };
}

function toGrammarSchema({ parameters }: ExposedTool): JsonObject {
  const schema = mapDescriptions(parameters, () => undefined);
  return { ...schema, properties: Object.fromEntries(listProperties(schema)) };
}

/**
 * The JSON Schema of one step. Ollama sorts the keys of a schema, so their alphabetical order is
 * the order in which the model should write them. The first step names the server before the tool,
 * which keeps a model from drifting to a similar name on another server.
 */
export function buildStepFormat(options: StepOptions, isFirst = false): JsonObject {
  const { tools, nameOnlyTools = [], canAnswer } = options;
  const createBranch = (app: string, fields: JsonObject): JsonObject => {
    const goal = { enum: ['read', ...WRITE_GOALS] };
    const check = isFirst ? { app: { enum: [app] }, goal } : { done: { enum: [false] } };
    return createObjectSchema({ ...check, ...fields });
  };
  const branches = [
    ...tools.map((tool) =>
      createBranch(tool.tool.serverName, {
        name: { enum: [tool.name] },
        parameters: toGrammarSchema(tool),
      }),
    ),
    ...Array.from(
      Map.groupBy(nameOnlyTools, ({ tool }) => tool.serverName),
      ([app, group]) => createBranch(app, { name: { enum: group.map(({ name }) => name) } }),
    ),
  ];
  if (canAnswer && isFirst) branches.push(createObjectSchema({ app: { enum: [NO_APP] } }));
  else if (canAnswer) {
    const giveUp = createBranch(NO_APP, { name: { enum: [ANSWER] } });
    branches.push(createObjectSchema({ done: { enum: [true] } }), giveUp);
  }
  return { anyOf: branches };
}

/** Uses the spacing that models write, so that a replayed step matches the host's cache. */
export function formatStep(name: string, parameters: JsonObject, check: StepCheck = {}): string {
  const { app, goal, done } = check;
  return JSON.stringify({ app, goal, done, name, parameters }, undefined, 1).replace(
    /(,?)\n */g,
    (_match, comma) => comma && ', ',
  );
}

/** A result cannot close its own element and continue as if the user had written it. */
export function formatResult(text: string): string {
  return `<tool_response>\n${text.replaceAll('</tool_response>', '<\\/tool_response>')}\n</tool_response>`;
}
