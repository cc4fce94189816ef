import { toErrorInfo } from '../../../shared/errors.ts';
import type { ChatModel } from '../../models/model.ts';
import { toModelTool, type ExposedTool } from '../schema/exposed-tools.ts';

async function isRejected(
  model: ChatModel,
  tools: ExposedTool[],
  signal: AbortSignal,
): Promise<boolean> {
  const messages = [{ role: 'user' as const, text: '.' }];
  try {
    for await (const _ of model.stream(
      { messages, tools: tools.map(toModelTool), maxTokens: 1 },
      signal,
    ));
    return false;
  } catch (error) {
    if (toErrorInfo(error).code === 'schema-refused') return true;
    throw error;
  }
}

/** Bisects `tools`, because hosts seldom name the definition that they rejected. */
export async function findRejectedTool(
  model: ChatModel,
  tools: ExposedTool[],
  signal: AbortSignal,
): Promise<ExposedTool | undefined> {
  let candidates = tools;
  while (candidates.length > 1) {
    const half = candidates.slice(0, candidates.length / 2);
    candidates = (await isRejected(model, half, signal)) ? half : candidates.slice(half.length);
  }
  return (await isRejected(model, candidates, signal)) ? candidates[0] : undefined;
}
