import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Ollama } from 'ollama';
import { importModel, isImportable, DEFAULT_MODEL } from './test-models.ts';

export { TINY_MODEL } from './test-models.ts';

const CACHE_DIRECTORY =
  process.env.SATCHEL_DEV_CACHE ?? path.join(homedir(), '.cache', 'satchel-dev');
const DEVELOPER_MODELS_DIRECTORY =
  process.env.OLLAMA_MODELS ?? path.join(homedir(), '.ollama', 'models');

export async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  server.close();
  await once(server, 'close');
  return port;
}

async function spawnOllama(modelsDirectory, env) {
  const url = `http://127.0.0.1:${await findFreePort()}`;
  // Not a pipe: it would close when this process exits, and kill Ollama before its runner stops.
  const logDirectory = mkdtempSync(path.join(tmpdir(), 'satchel-ollama-'));
  const logFile = path.join(logDirectory, 'log');
  const log = openSync(logFile, 'w');
  const child = spawn('ollama', ['serve'], {
    env: {
      ...process.env,
      ...env,
      OLLAMA_HOST: url,
      OLLAMA_MODELS: modelsDirectory,
      OLLAMA_NO_CLOUD: '1',
    },
    stdio: ['ignore', 'ignore', log],
  });
  closeSync(log);
  const readLog = () => readFileSync(logFile, 'utf8');
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  const stop = () => child.kill();
  process.once('exit', stop);

  const client = new Ollama({ host: url });
  while (!(await client.list().catch(() => undefined))) {
    if (child.exitCode !== null) throw new Error(`Ollama did not start:\n${readLog()}`);
    await sleep(100);
  }
  async function close() {
    process.off('exit', stop);
    stop();
    await exited;
    rmSync(logDirectory, { recursive: true });
  }
  return { url, pid: child.pid, client, readLog, close };
}

async function findSmallestToolModel(client) {
  const { models } = await client.list();
  for (const { name, remote_host: remoteHost } of models.toSorted((a, b) => a.size - b.size)) {
    if (remoteHost) continue;
    const { capabilities = [] } = await client.show({ model: name });
    if (capabilities.includes('tools')) return name;
  }
  return undefined;
}

async function selectModel({ client, ...server }, findModel) {
  try {
    const model = await findModel();
    if (!model) return await server.close();
    const { modelfile } = await client.show({ model });
    return { ...server, model, ggufPath: /^FROM (.+)$/m.exec(modelfile)?.[1] };
  } catch (error) {
    await server.close();
    throw error;
  }
}

/**
 * Starts a separate Ollama on a free loopback port, never the default one. The model is `model` or
 * `SATCHEL_TEST_MODEL`, else the developer's smallest one with tools, else one that is imported
 * into the development cache. `env` is added to the server's environment.
 */
export async function startRealOllama({ model = process.env.SATCHEL_TEST_MODEL, env = {} } = {}) {
  if (
    model ? !isImportable(model) : existsSync(path.join(DEVELOPER_MODELS_DIRECTORY, 'manifests'))
  ) {
    // Pruning would delete a download that the developer's own Ollama has in progress.
    const server = await spawnOllama(DEVELOPER_MODELS_DIRECTORY, { ...env, OLLAMA_NOPRUNE: '1' });
    const existing = await selectModel(server, () => model ?? findSmallestToolModel(server.client));
    if (existing) return existing;
  }
  const server = await spawnOllama(path.join(CACHE_DIRECTORY, 'ollama-models'), env);
  return selectModel(server, async () => {
    const name = model ?? DEFAULT_MODEL;
    const { models } = await server.client.list();
    if (!models.some((listed) => listed.name === name))
      await importModel(name, server.url, CACHE_DIRECTORY);
    return name;
  });
}
