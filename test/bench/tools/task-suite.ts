import { estimateContextWindow, runBaseline } from './baseline-variant.ts';
import { connectServers } from './mcp-clients.ts';
import { selectPadding, startReplayServer } from './replay-server.ts';
import { DEFAULT_CONTEXT_WINDOW, type RunOptions, runPendingTasks, startProxies } from './run.ts';
import { runSatchel } from './satchel-variant.ts';
import { checkOutcome, loadSplit } from './task.ts';
import { createWorkspace } from './workspace.ts';

export async function runTaskSuite(options: RunOptions): Promise<void> {
  await using disposables = new AsyncDisposableStack();
  const split = await loadSplit(options.split);
  const workspace = createWorkspace(options.workspace, split);
  let { serverConfigs } = workspace;
  let clients = await connectServers(serverConfigs);
  disposables.defer(() => clients.close());

  if (options.toolCount) {
    const paddingCount = options.toolCount - clients.tools.length;
    if (paddingCount < 0) throw new Error(`--tools must be at least ${clients.tools.length}.`);
    const padding = selectPadding(options.catalog!, paddingCount, Object.keys(serverConfigs));
    const replayServer = await startReplayServer(padding);
    disposables.defer(() => replayServer.close());
    serverConfigs = { ...serverConfigs, ...replayServer.serverConfigs };
    await clients.close();
    clients = await connectServers(serverConfigs);
  }

  const isSatchel = options.variant === 'satchel';
  // The command line starts its own servers; these clients were needed only to count the tools.
  if (isSatchel) await clients.close();
  const contextWindow =
    options.contextWindow ??
    (isSatchel ? DEFAULT_CONTEXT_WINDOW : estimateContextWindow(clients.tools));
  const { proxy, context, api } = await startProxies(
    options,
    contextWindow,
    serverConfigs,
    disposables,
  );

  const runFields = { suite: split.name, toolCount: clients.tools.length, contextWindow };
  await runPendingTasks(options, runFields, split.tasks, async (task) => {
    const { language, prompts } = task;
    workspace.resetState();
    const result = await proxy.measureTask(() =>
      isSatchel ? runSatchel(context, prompts) : runBaseline(api, clients, prompts),
    );
    const answer = result.turns[prompts.length - 1]?.answer ?? '';
    return {
      language,
      isChange: 'applyExpectedChange' in task,
      ...checkOutcome(split, task, workspace.readState(), answer),
      prompts,
      answer,
      ...result,
    };
  });
}
