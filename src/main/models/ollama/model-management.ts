import type { ModelResponse } from 'ollama/browser';
import { AppError, toErrorInfo } from '../../../shared/errors.ts';
import type { Host, LoadedModel, ModelDetails, Pull } from '../../../shared/models.ts';
import { sendRequest, sendStreamingRequest } from './client.ts';
import type { ShowResponseFields } from './metadata.ts';

const PULL_ERROR_MESSAGES: [RegExp, (name: string) => string][] = [
  [/file does not exist|not found/i, (name) => `The library has no model named ${name}.`],
  [/invalid model name/i, (name) => `“${name}” is not a model name, such as qwen3:4b.`],
  [/no space left|not enough space/i, (name) => `The disk has no room for ${name}.`],
  [/newer version of ollama/i, (name) => `${name} needs a newer version of Ollama.`],
  [
    /dial tcp|no such host|i\/o timeout|max retries|connection reset/i,
    () => 'Ollama could not reach the library; check the internet connection.',
  ],
];

export async function listLoadedModels(host: Host, signal: AbortSignal): Promise<LoadedModel[]> {
  const { models } = await sendRequest({ host, signal }, (client) => client.ps());
  return models.map((model: ModelResponse & { context_length?: number }) => ({
    hostId: host.id,
    name: model.name,
    bytes: model.size,
    vramBytes: model.size_vram,
    contextWindow: model.context_length,
  }));
}

export async function showModel(
  host: Host,
  model: string,
  signal: AbortSignal,
): Promise<ShowResponseFields> {
  const response = await sendRequest({ host, signal, model }, (client) => client.show({ model }));
  return response as unknown as ShowResponseFields;
}

export async function inspectModel(
  host: Host,
  model: string,
  signal: AbortSignal,
): Promise<ModelDetails> {
  const { details, parameters, system, template, license } = await showModel(host, model, signal);
  const { family, quantization_level: quantization } = details ?? {};
  return { family, quantization, parameters, system, template, license };
}

export async function unloadModel(host: Host, model: string, signal: AbortSignal): Promise<void> {
  const request = { model, messages: [], keep_alive: 0 };
  await sendRequest({ host, signal, model }, (client) => client.chat(request));
}

export async function deleteModel(host: Host, model: string, signal: AbortSignal): Promise<void> {
  await sendRequest({ host, signal, model }, (client) => client.delete({ model }));
}

/** Yields the download progress in bytes, summed over all layers. */
export async function* pullModel(
  host: Host,
  model: string,
  signal: AbortSignal,
): AsyncGenerator<Pick<Pull, 'done' | 'total'>> {
  const layers = new Map<string, { completed?: number; total?: number }>();
  const sumLayers = (key: 'completed' | 'total'): number =>
    [...layers.values()].reduce((bytes, layer) => bytes + (layer[key] ?? 0), 0);
  try {
    const updates = sendStreamingRequest({ host, signal }, (client) =>
      client.pull({ model, stream: true }),
    );
    for await (const update of updates) {
      if (!update.digest) continue;
      layers.set(update.digest, update);
      yield { done: sumLayers('completed'), total: sumLayers('total') };
    }
  } catch (error) {
    const { code, detail = '' } = toErrorInfo(error);
    const cause = PULL_ERROR_MESSAGES.find(([pattern]) => pattern.test(detail));
    if (!cause || code === 'host-unreachable') throw error;
    throw new AppError({ code: 'pull-failed', message: cause[1](model), remedy: 'retry', detail });
  }
}

/** Extracts the model name from a name, an `ollama run` command or the URL of a model's page. */
export function parseModelName(text: string): string {
  return text
    .trim()
    .replace(/^(\$\s*)?ollama\s+(run|pull)\s+/, '')
    .replace(/^(https?:\/\/)?(www\.)?ollama\.com\/(library\/)?/, '')
    .replace(/^https?:\/\/(huggingface|hf)\.co\//, 'hf.co/')
    .replace(/\/$/, '');
}
