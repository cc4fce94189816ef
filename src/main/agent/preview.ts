import type { ToolDefinition } from '../../shared/tools.ts';
import type { ContextUsage } from '../../shared/trace.ts';
import { ReplyBuilder } from './reply-builder.ts';
import { ReplyContext } from './reply-context.ts';
import { prepareTool } from './schema/exposed-tools.ts';
import type { Conversation } from './task.ts';

/** The context of the next reply, with a period in place of the unsent message. */
function createNextContext(conversation: Conversation, signal: AbortSignal): ReplyContext {
  const next = { id: 'next', role: 'user' as const, parts: [{ type: 'text' as const, text: '.' }] };
  const history = [...conversation.history, next];
  return new ReplyContext({ ...conversation, history, signal }, new ReplyBuilder([], () => {}));
}

/** How the context window would be used if the user sent a message now. */
export async function measureContext(
  conversation: Conversation,
  signal: AbortSignal,
): Promise<ContextUsage> {
  const context = createNextContext(conversation, signal);
  await context.refresh();
  return context.buildPrompt({}).usage;
}

/** The cost of a tool's complete definition. */
export function countToolTokens(definition: ToolDefinition): number {
  return prepareTool(definition).tokens;
}

/** Loads a local model and fills its prompt cache with the prefix of the next request. */
export async function warmUp(conversation: Conversation, signal: AbortSignal): Promise<void> {
  const { model } = conversation;
  if (model.info.remote) return;
  const context = createNextContext(conversation, signal);
  await context.refresh();
  const { messages, tools, fits, omitted } = context.buildPrompt({});
  // Prompt evaluation cannot be interrupted, so skip a prompt that compaction is about to replace.
  if (!fits || omitted.length > 0) return;
  // Some templates render `think`, and a small model's first step turns it off.
  const { isNative, tools: serverTools } = context.presentation;
  const think = isNative || serverTools.length === 0 ? undefined : false;
  await Array.fromAsync(model.stream({ messages, tools, think, maxTokens: 1 }, signal));
}
