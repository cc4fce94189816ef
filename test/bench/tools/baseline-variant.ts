import { postJson } from './http.ts';
import type { connectServers } from './mcp-clients.ts';
import type { Turn, VariantContext, VariantResult } from './variant.ts';

const STEP_LIMIT = 10;
const CHARACTERS_PER_TOKEN = 4;
const HISTORY_TOKEN_BUDGET = 16_384;
const CONTEXT_WINDOW_INCREMENT = 8192;

type Clients = Awaited<ReturnType<typeof connectServers>>;

/** A chat API. `sendChat` returns the assistant message, to append to the history, and its calls. */
export interface ChatApi {
  sendChat(
    messages: object[],
    tools: object[],
  ): Promise<{
    message: { content?: string };
    calls: { id?: string; name: string; arguments: Record<string, unknown> }[];
  }>;
}

/** Function definitions in the order of `tools`. A duplicate name gets its server as a prefix. */
export function toFunctions(tools: Clients['tools']) {
  return tools.map(({ server, name, description, inputSchema }, index) => {
    const isDuplicate = tools.findIndex((tool) => tool.name === name) < index;
    const uniqueName = isDuplicate ? `${server}_${name}` : name;
    return {
      type: 'function',
      function: { name: uniqueName, description, parameters: inputSchema },
    };
  });
}

/** A context window that holds every definition in `tools` and the largest tool result. */
export function estimateContextWindow(tools: Clients['tools']): number {
  const tokenCount =
    JSON.stringify(toFunctions(tools)).length / CHARACTERS_PER_TOKEN + HISTORY_TOKEN_BUDGET;
  return Math.ceil(tokenCount / CONTEXT_WINDOW_INCREMENT) * CONTEXT_WINDOW_INCREMENT;
}

export function createOllamaApi({ url, model, contextWindow }: VariantContext): ChatApi {
  return {
    async sendChat(messages, tools) {
      const body = { model, messages, tools, stream: false, options: { num_ctx: contextWindow } };
      const { message } = await postJson(`${url}/api/chat`, body);
      const calls = (message.tool_calls ?? []).map((call) => ({ id: call.id, ...call.function }));
      return { message, calls };
    },
  };
}

/** The plain tool loop: sends every definition natively and every result unchanged. */
export async function runBaseline(
  api: ChatApi,
  clients: Clients,
  prompts: string[],
): Promise<VariantResult> {
  const functions = toFunctions(clients.tools);
  const messages: object[] = [];

  async function runSteps(turn: Turn): Promise<void> {
    for (let stepIndex = 0; stepIndex <= STEP_LIMIT; stepIndex++) {
      const { message, calls } = await api.sendChat(messages, functions);
      turn.answer = message.content ?? '';
      if (calls.length > 0 && stepIndex === STEP_LIMIT) break;
      messages.push(message);
      if (calls.length === 0) return;
      for (const { id, name, arguments: input } of calls) {
        const tool = clients.tools[functions.findIndex((entry) => entry.function.name === name)];
        const { text, isError } = tool
          ? await clients.callTool(tool.server, tool.name, input)
          : { text: `Unknown tool: ${name}`, isError: true };
        turn.calls.push({ server: tool?.server, name, arguments: input, isError, result: text });
        messages.push({ role: 'tool', tool_call_id: id, tool_name: name, content: text });
      }
    }
    turn.status = 'step-limit';
  }

  const turns: Turn[] = [];
  for (const prompt of prompts) {
    const turn: Turn = { answer: '', status: 'done', calls: [] };
    turns.push(turn);
    messages.push({ role: 'user', content: prompt });
    try {
      await runSteps(turn);
    } catch (error) {
      Object.assign(turn, { answer: '', status: 'failed', error: (error as Error).message });
      break;
    }
  }
  return { turns };
}
