import { AppError } from '../../shared/errors.ts';
import type { LogLine } from '../../shared/servers.ts';
import type { JsonObject, ToolDefinition, ToolResult } from '../../shared/tools.ts';
import { MAX_LOG_LINES } from '../mcp/diagnostics/server-log.ts';
import type { ServerManager } from '../mcp/server-manager.ts';
import type { RequestCallbacks } from '../mcp/session/pending-requests.ts';
import { truncateResult } from '../store/truncation.ts';

const MAX_RESULT_LENGTH = 100_000;
const LOG_BATCH_MS = 100;

/** Returns the arguments to send, or throws if they do not match the tool's schema. */
type ValidateArguments = (tool: ToolDefinition, args: JsonObject) => Promise<JsonObject>;

/** For authors of servers: one test call without a model, and one live log, at a time. */
export class ServerInspector {
  readonly #serverManager: ServerManager;
  readonly #validateArguments: ValidateArguments;
  #callController = new AbortController();
  #logTimer?: NodeJS.Timeout;

  constructor(serverManager: ServerManager, validateArguments: ValidateArguments) {
    this.#serverManager = serverManager;
    this.#validateArguments = validateArguments;
  }

  /** Cancels the previous call. The result is truncated for display. */
  async callTool(
    id: string,
    name: string,
    args: JsonObject,
    callbacks: RequestCallbacks,
  ): Promise<ToolResult> {
    this.cancelCall();
    this.#callController = new AbortController();
    const signal = AbortSignal.any([callbacks.signal, this.#callController.signal]);
    await this.#serverManager.waitForStartup([id], signal);
    const tool = this.#serverManager
      .getView(id)
      .status.tools.find((listed) => listed.name === name);
    const validArgs = tool ? await this.#validateArguments(tool, args) : args;
    const result = await this.#serverManager.callTool(id, name, validArgs, {
      ...callbacks,
      signal,
    });
    const truncated = truncateResult(result, MAX_RESULT_LENGTH);
    if (truncated === result) return result;
    const text = '[The rest of this result is too long to show.]';
    return { ...truncated, content: [...truncated.content, { type: 'text', text }] };
  }

  cancelCall(): void {
    const message = 'The call was cancelled.';
    this.#callController.abort(new AppError({ code: 'cancelled', message }));
  }

  /** Returns the log so far. Later lines come in batches, as a server can outpace the window. */
  watchLog(id: string | null, onLines: (id: string, lines: LogLine[]) => void): LogLine[] {
    clearTimeout(this.#logTimer);
    const batch: LogLine[] = [];
    return this.#serverManager.watchLog(id, (serverId, line) => {
      if (batch.push(line) > MAX_LOG_LINES) batch.shift();
      if (batch.length > 1) return;
      this.#logTimer = setTimeout(() => onLines(serverId, batch.splice(0)), LOG_BATCH_MS);
    });
  }
}
