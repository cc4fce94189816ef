import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { ChatApi } from './baseline-variant.ts';
import { postJson, sendRequest, startHttpServer } from './http.ts';
import type { VariantContext } from './variant.ts';

const FORGE_REQUIREMENT = 'forge-guardrails==0.10.0';
const BACKEND_TIMEOUT_SECONDS = 6 * 60 * 60;
const STARTUP_TIMEOUT_MS = 30 * 60_000;
const POLL_INTERVAL_MS = 200;

async function findFreePort(): Promise<number> {
  const server = await startHttpServer(async () => {});
  await server.close();
  return server.port;
}

async function isHealthy(url: string): Promise<boolean> {
  try {
    return (await sendRequest(`${url}/forge/health`, 'GET')).resume().statusCode === 200;
  } catch {
    return false;
  }
}

/**
 * Starts forge's proxy in front of `context.url`, through `uv` on the PATH. Rescue parsing and
 * retries keep their defaults. `--inject-respond-tool` is what forge's ADR-013 recommends for small
 * models. Managed mode is used because only it speaks Ollama's native API, which sets `num_ctx`.
 */
export async function startForge({
  url: backendUrl,
  model,
  contextWindow,
  workspace,
}: VariantContext) {
  const port = await findFreePort();
  const url = `http://127.0.0.1:${port}`;
  const logFile = path.join(workspace, 'forge.log');
  const logDescriptor = openSync(logFile, 'w');
  const child = spawn(
    'uv',
    [
      ['run', '--no-project', '--with', FORGE_REQUIREMENT, 'python', '-m', 'forge.proxy'],
      ['--backend', 'ollama', '--model', model, '--backend-port', new URL(backendUrl).port],
      ['--budget-mode', 'manual', '--budget-tokens', String(contextWindow)],
      ['--backend-timeout', String(BACKEND_TIMEOUT_SECONDS), '--port', String(port)],
      ['--inject-respond-tool'],
    ].flat(),
    { cwd: workspace, detached: true, stdio: ['ignore', logDescriptor, logDescriptor] },
  );
  closeSync(logDescriptor);
  let exitError: Error | undefined;
  child.once('error', (error) => (exitError = new Error(`Cannot start uv: ${error.message}`)));
  child.once('exit', () => (exitError = new Error(`forge exited. See ${logFile}.`)));

  // On SIGTERM forge would run `ollama stop`, which unloads the model and its prompt cache.
  function close(): void {
    process.off('exit', close);
    if (child.pid && !exitError) process.kill(-child.pid, 'SIGKILL');
  }
  process.once('exit', close);

  const deadlineMs = Date.now() + STARTUP_TIMEOUT_MS;
  while (!(await isHealthy(url))) {
    if (exitError) throw exitError;
    if (Date.now() > deadlineMs) {
      close();
      throw new Error(`forge did not start within ${STARTUP_TIMEOUT_MS} ms. See ${logFile}.`);
    }
    await delay(POLL_INTERVAL_MS);
  }

  const api: ChatApi = {
    async sendChat(messages, tools) {
      const body = { model, messages, tools, stream: false };
      const { message } = (await postJson(`${url}/v1/chat/completions`, body)).choices[0];
      const calls = (message.tool_calls ?? []).map(({ id, function: call }) => ({
        id,
        name: call.name,
        arguments: JSON.parse(call.arguments),
      }));
      return { message, calls };
    },
  };
  return { api, close };
}
