import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ServerConfigs } from './mcp-clients.ts';
import { readJsonLines } from './results.ts';
import type { BaseState, Split } from './task.ts';

const LOCK_FILE = 'benchmark.pid';

const resolveModule = (specifier: string) => fileURLToPath(import.meta.resolve(specifier));

function isProcessRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Claims `directory` for this process. Throws if another run uses it or it holds unrelated files. */
export function lockWorkspace(directory: string): void {
  mkdirSync(directory, { recursive: true });
  const lockFile = path.join(directory, LOCK_FILE);
  if (existsSync(lockFile)) {
    const pid = Number(readFileSync(lockFile, 'utf8'));
    if (isProcessRunning(pid)) {
      throw new Error(`Process ${pid} is using ${directory}. Pass another --workspace.`);
    }
  } else if (readdirSync(directory).length > 0) {
    throw new Error(`--workspace ${directory} is neither empty nor a benchmark workspace.`);
  }
  writeFileSync(lockFile, String(process.pid));
  process.once('exit', () => writeFileSync(lockFile, '0'));
}

/** The files and server state of `split`, at paths that are identical for every task. */
export function createWorkspace(directory: string, split: Split) {
  const filesDirectory = path.join(directory, 'files');
  const stateDirectory = path.join(directory, 'state');
  const memoryFile = path.join(stateDirectory, 'memory.jsonl');
  const getStateFile = (name: string) => path.join(stateDirectory, `${name}.json`);

  const command = process.execPath;
  const serverConfigs: ServerConfigs = {
    filesystem: {
      command,
      args: [
        resolveModule('@modelcontextprotocol/server-filesystem/dist/index.js'),
        filesDirectory,
      ],
    },
    memory: {
      command,
      args: [resolveModule('@modelcontextprotocol/server-memory/dist/index.js')],
      env: { MEMORY_FILE_PATH: memoryFile },
    },
  };
  for (const { name } of split.servers) {
    serverConfigs[name] = {
      command,
      args: [path.join(import.meta.dirname, 'stateful-server.ts'), split.name, name],
      env: { STATE_FILE: getStateFile(name) },
    };
  }

  function resetState(): void {
    for (const subdirectory of [filesDirectory, stateDirectory]) {
      rmSync(subdirectory, { recursive: true, force: true });
      mkdirSync(subdirectory, { recursive: true });
    }
    for (const [relativePath, content] of Object.entries(split.files)) {
      const file = path.join(filesDirectory, relativePath);
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileSync(file, String(content));
    }
    const records = [
      ...split.memory.entities.map((entity) => ({ type: 'entity', ...entity })),
      ...split.memory.relations.map((relation) => ({ type: 'relation', ...relation })),
    ];
    writeFileSync(memoryFile, records.map((record) => JSON.stringify(record)).join('\n'));
    for (const { name, initialState } of split.servers) {
      writeFileSync(getStateFile(name), JSON.stringify(initialState));
    }
  }

  function readState(): BaseState {
    const files = readdirSync(filesDirectory, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => path.join(entry.parentPath, entry.name))
      .map((file) => [
        path.relative(filesDirectory, file).replaceAll(path.sep, '/'),
        readFileSync(file, 'utf8'),
      ]);
    const memory = { entities: [], relations: [] };
    for (const { type, ...record } of readJsonLines(memoryFile)) {
      memory[type === 'entity' ? 'entities' : 'relations'].push(record);
    }
    const serverStates = split.servers.map(({ name }) => [
      name,
      JSON.parse(readFileSync(getStateFile(name), 'utf8')),
    ]);
    return { files: Object.fromEntries(files), memory, ...Object.fromEntries(serverStates) };
  }

  resetState();
  return { serverConfigs, resetState, readState };
}
