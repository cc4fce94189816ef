// The Berkeley Function Calling Leaderboard (Apache-2.0, labelled by its authors), first call only.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { toFunctions } from './baseline-variant.ts';
import { startReplayServer } from './replay-server.ts';
import { readJsonLines } from './results.ts';
import { DEFAULT_CONTEXT_WINDOW, type RunOptions, runPendingTasks, startProxies } from './run.ts';
import { runSatchel } from './satchel-variant.ts';
import type { VariantContext } from './variant.ts';

const CATEGORIES = ['multiple', 'live_multiple'];
const JSON_SCHEMA_TYPES = { dict: 'object', float: 'number', tuple: 'array', any: 'string' };
const SERVER_NAME = 'functions';

type Call = { name: string; arguments?: Record<string, unknown> };

/** Interleaves the categories, so that `--limit` samples both. */
function readCases(directory: string) {
  return CATEGORIES.flatMap((kind) => {
    const fileName = `BFCL_v4_${kind}.json`;
    const answers = readJsonLines(path.join(directory, 'possible_answer', fileName));
    return readJsonLines(path.join(directory, fileName)).map((entry, index) => ({
      id: entry.id,
      kind,
      index,
      // The command line takes no system prompt, so every variant gets it in the user message.
      prompt: entry.question[0].map(({ content }) => content).join('\n\n'),
      expectedCall: answers.find(({ id }) => id === entry.id).ground_truth[0],
      tools: entry.function.map(({ name, description, parameters }) => ({
        name,
        description,
        inputSchema: JSON.parse(JSON.stringify(parameters), (key, value) =>
          key === 'type' && typeof value === 'string' ? (JSON_SCHEMA_TYPES[value] ?? value) : value,
        ),
      })),
    }));
  }).toSorted((a, b) => a.index - b.index);
}

const isRecord = (value: unknown) =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const normalizeString = (text: string) => text.toLowerCase().replace(/[ ,./\-_*^]/g, '');

function matchesValue(actual, expected): boolean {
  if (typeof actual === 'string' && typeof expected === 'string') {
    return normalizeString(actual) === normalizeString(expected);
  }
  if (Array.isArray(actual) && Array.isArray(expected)) {
    return (
      actual.length === expected.length &&
      actual.every((item, index) => matchesValue(item, expected[index]))
    );
  }
  return isRecord(actual) && isRecord(expected)
    ? matchesFields(actual, expected)
    : isDeepStrictEqual(actual, expected);
}

/** `expected` lists the allowed values of each field. An empty string makes the field optional. */
function matchesFields(actual, expected): boolean {
  return (
    Object.keys(actual).every((name) => Object.hasOwn(expected, name)) &&
    Object.entries(expected).every(([name, values]) =>
      [values]
        .flat()
        .some((value) => (name in actual ? matchesValue(actual[name], value) : value === '')),
    )
  );
}

export function isExpectedCall(call: Call | undefined, expectedCall: object): boolean {
  return (
    call !== undefined &&
    Object.hasOwn(expectedCall, call.name) &&
    matchesFields(call.arguments ?? {}, expectedCall[call.name])
  );
}

/** Terminates the command line at the first call that reaches the server. */
async function getFirstSatchelCall(context: VariantContext, { prompt, tools }) {
  const controller = new AbortController();
  let call: Call | undefined;
  const server = await startReplayServer([{ name: SERVER_NAME, tools }], (request) => {
    call ??= { name: request.name, arguments: request.arguments };
    controller.abort();
    return new Promise(() => {}); // A result would start another model request.
  });
  try {
    const { serverConfigs } = server;
    const result = await runSatchel({ ...context, serverConfigs }, [prompt], controller.signal);
    return { call, ...result };
  } finally {
    await server.close();
  }
}

export async function runBfclSuite(options: RunOptions): Promise<void> {
  await using disposables = new AsyncDisposableStack();
  const cases = readCases(options.bfcl!);
  const contextWindow = options.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  const { proxy, context, api } = await startProxies(options, contextWindow, {}, disposables);

  async function getFirstCall({ prompt, tools }): Promise<{ call?: Call; error?: string }> {
    if (options.variant === 'satchel') return getFirstSatchelCall(context, { prompt, tools });
    try {
      const { calls } = await api.sendChat([{ role: 'user', content: prompt }], toFunctions(tools));
      return { call: calls[0] };
    } catch (error) {
      return { error: (error as Error).message };
    }
  }

  await runPendingTasks(options, { suite: 'bfcl', contextWindow }, cases, async (entry) => {
    const result = await proxy.measureTask(() => getFirstCall(entry));
    return { isSolved: isExpectedCall(result.call, entry.expectedCall), ...result };
  });
}
