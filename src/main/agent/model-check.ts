import { AppError } from '../../shared/errors.ts';
import type { Part } from '../../shared/messages.ts';
import type { ModelCheck } from '../../shared/models.ts';
import { getPlainText } from '../../shared/parts.ts';
import { type JsonObject, createTextResult } from '../../shared/tools.ts';
import type { ChatModel } from '../models/model.ts';
import { createObjectSchema } from './decoding/step-format.ts';
import { runReply } from './loop.ts';
import type { ReplyOutcome, Tool } from './task.ts';
import { truncateToTokens } from './prompt/tokens.ts';

const STEP_LIMIT = 4;
const MAX_DESCRIPTION_TOKENS = 150;
/** No task starts after this, and one that is still running at twice this is aborted. */
const TIME_BUDGET_MS = 60_000;

/** Each answer is known only to a tool, so no model can pass by guessing. */
const TASKS = [
  { title: 'Calls a tool', prompt: 'Where is parcel 52?', answer: /Ghent/i },
  { title: 'Picks the right tool', prompt: 'How many kettles are in stock?', answer: /\b37\b/ },
  { title: 'Answers without a tool', prompt: 'What is the capital of Italy?', answer: /Rome/i },
  {
    title: 'Chains two calls',
    prompt: 'Find the parcel of order A9, then tell me where that parcel is.',
    answer: /Porto/i,
  },
];

function createLookupTool(
  name: string,
  description: string,
  field: string,
  facts: Record<string, string>,
): Tool {
  const find = (args: JsonObject): string | undefined =>
    Object.entries(facts).find(([key]) => String(args[field]).toLowerCase().includes(key))?.[1];
  return {
    serverId: 'check',
    serverName: 'Check',
    pinned: false,
    definition: {
      name,
      description,
      inputSchema: createObjectSchema({ [field]: { type: 'string' } }),
      readOnly: true,
    },
    run: async (args) => createTextResult(find(args) ?? `No such ${field}.`),
  };
}

const TOOLS = [
  createLookupTool('track_parcel', 'Say where a parcel is.', 'parcel', {
    52: 'In Ghent',
    81: 'In Porto',
  }),
  createLookupTool('count_stock', 'Say how many of an item are in stock.', 'item', {
    kettle: '37',
  }),
  createLookupTool('find_order', 'Give the parcel number of an order.', 'order', {
    a9: 'Parcel 81',
  }),
];

function runTask(model: ChatModel, prompt: string, signal: AbortSignal): Promise<ReplyOutcome> {
  return runReply({
    model,
    systemPrompt: '',
    listTools: () => TOOLS,
    getServerContext: () => undefined,
    sendAllTools: false,
    history: [{ id: 'check', role: 'user', parts: [{ type: 'text', text: prompt }] }],
    parts: [],
    stepLimit: STEP_LIMIT,
    signal: AbortSignal.any([signal, AbortSignal.timeout(2 * TIME_BUDGET_MS)]),
    approve: async () => ({ allowed: true }),
    atLimit: async () => 'stop',
    emit: () => {},
  });
}

function describeReply(parts: Part[]): string {
  const calls = parts
    .filter((part) => part.type === 'call')
    .map(({ tool, arguments: args }) => `${tool.name}(${JSON.stringify(args)})`);
  return truncateToTokens(
    [...calls, getPlainText(parts)].join('\n').trim(),
    MAX_DESCRIPTION_TOKENS,
  );
}

function getVerdict(tasks: ModelCheck['tasks']): string {
  const passed = tasks.filter((task) => task.passed).length;
  if (tasks.length < TASKS.length) {
    return `This model is slow here: it got through ${tasks.length} of ${TASKS.length} tasks in a minute, and passed ${passed}.`;
  }
  if (passed === TASKS.length) return 'This model uses tools well.';
  return passed >= TASKS.length / 2
    ? 'This model manages simple tool tasks, so ask for one thing at a time.'
    : 'This model is unreliable with tools, and a larger one will do better.';
}

/** Tests a model on a few synthetic tools, through the same loop as a chat. */
export async function checkModel(
  model: ChatModel,
  signal: AbortSignal,
  onProgress: (done: number, total: number) => void,
): Promise<ModelCheck> {
  const deadline = performance.now() + TIME_BUDGET_MS;
  const tasks: ModelCheck['tasks'] = [];
  let tokensPerSecond: number | undefined;
  for (const { title, prompt, answer } of TASKS) {
    if (performance.now() > deadline) break;
    onProgress(tasks.length, TASKS.length);
    const { parts, problem, stats } = await runTask(model, prompt, signal);
    signal.throwIfAborted();
    if (problem && problem.code !== 'empty-reply') throw new AppError(problem);
    const passed = answer.test(getPlainText(parts));
    tasks.push({
      title,
      passed,
      prompt,
      answer: describeReply(parts),
      milliseconds: stats.milliseconds,
    });
    tokensPerSecond = stats.tokensPerSecond ?? tokensPerSecond;
  }
  onProgress(TASKS.length, TASKS.length);
  return { window: model.contextWindow, tasks, verdict: getVerdict(tasks), tokensPerSecond };
}
