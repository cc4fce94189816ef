import type { ErrorInfo, RecoveryAction } from '../../../shared/errors.ts';
import type { Adjustment, ContextUsage } from '../../../shared/trace.ts';
import type { ModelMessage, ModelTool } from '../../models/model.ts';
import { type ExposedTool, toModelTool } from '../schema/exposed-tools.ts';
import type { Conversation } from '../task.ts';
import { type FittedEntries, fitEntries, getPromptBudget, sumEntryTokens } from './budget.ts';
import { appendInstruction, MESSAGE_TOKENS } from './render.ts';
import { DEFAULT_TOKEN_RATIO, getCalibration } from './token-calibration.ts';
import { estimateTokens } from './tokens.ts';
import { sumToolTokens, type ToolPresentation } from './tool-presentation.ts';
import type { StoredContent, Transcript, TranscriptEntry } from './transcript.ts';

export interface PromptInput {
  presentation: ToolPresentation;
  transcript: Transcript;
  /** Sent in the request's own `tools` field. */
  nativeTools: ExposedTool[];
  /** Appended to the last message, for this request only. */
  instruction?: string;
}

export interface Prompt {
  messages: ModelMessage[];
  tools?: ModelTool[];
  usage: ContextUsage;
  /** Before the model's token ratio is applied. */
  estimatedTokens: number;
  fits: boolean;
  adjustments: Adjustment[];
  omitted: TranscriptEntry[];
  truncated: StoredContent[];
}

/** The tokens of a template's own text about calling tools. */
const TOOL_PREAMBLE_TOKENS = 90;

/** The summary goes in the first turn and not the system prompt, which keeps the tools cached. */
function prependSummary(messages: ModelMessage[], summary: string): ModelMessage[] {
  const [first] = messages;
  return first && summary
    ? messages.with(0, { ...first, text: `${summary}\n\n${first.text}` })
    : messages;
}

function listAdjustments({ rendered, omitted }: FittedEntries, summary: string): Adjustment[] {
  const adjustments = rendered.flatMap((entry) => entry.adjustments);
  if (omitted.length > 0) {
    const noun = omitted.length === 1 ? 'message or step' : 'messages or steps';
    adjustments.unshift({ kind: 'left-out', text: `${omitted.length} earlier ${noun}` });
  }
  if (summary) adjustments.unshift({ kind: 'shortened', text: 'Earlier turns, to a summary' });
  return adjustments;
}

export function buildPrompt(conversation: Conversation, input: PromptInput): Prompt {
  const { model } = conversation;
  const { presentation, transcript, nativeTools, instruction = '' } = input;
  const { tokenRatio } = getCalibration(conversation);
  const systemPrompt = conversation.systemPrompt || (model.defaultSystemPrompt ?? '');
  const summary =
    transcript.summary === undefined
      ? ''
      : `<earlier_conversation>\n${transcript.summary}\n</earlier_conversation>`;
  const presentationTokens = estimateTokens(presentation.text);
  const promptedTokens = presentation.tools.length > 0 ? presentationTokens : 0;
  const systemTokens =
    estimateTokens(systemPrompt) + MESSAGE_TOKENS + presentationTokens - promptedTokens;
  const toolTokens =
    promptedTokens +
    (nativeTools.length > 0 ? sumToolTokens(nativeTools) + TOOL_PREAMBLE_TOKENS : 0);
  const fixedTokens =
    systemTokens + toolTokens + estimateTokens(summary + instruction) + MESSAGE_TOKENS;

  const tokenBudget = getPromptBudget(model, tokenRatio) - fixedTokens;
  const fitted = fitEntries(transcript.entries, presentation, model, tokenBudget);
  const estimatedTokens = fixedTokens + sumEntryTokens(fitted.rendered);
  const turns = fitted.rendered.flatMap(({ messages }) => messages);
  const scale = (tokens: number): number => Math.round(tokens * tokenRatio);
  return {
    messages: [
      { role: 'system', text: [systemPrompt, presentation.text].filter(Boolean).join('\n\n') },
      ...appendInstruction(prependSummary(turns, summary), instruction),
    ],
    tools: nativeTools.length > 0 ? nativeTools.map(toModelTool) : undefined,
    usage: {
      window: model.contextWindow,
      system: scale(systemTokens),
      tools: scale(toolTokens),
      history: scale(estimatedTokens - systemTokens - toolTokens),
    },
    estimatedTokens,
    // A high ratio may come from text that has been evicted since, so the host decides then.
    fits: estimatedTokens <= getPromptBudget(model, Math.min(tokenRatio, DEFAULT_TOKEN_RATIO)),
    adjustments: [...presentation.adjustments, ...listAdjustments(fitted, summary)],
    omitted: fitted.omitted,
    truncated: fitted.rendered.flatMap(({ truncated }) => truncated),
  };
}

/** Names the largest part of a prompt that does not fit. */
export function describeOverflow({ window, system, tools, history }: ContextUsage): ErrorInfo {
  const describe = (subject: string, tokens: number, remedy: RecoveryAction): ErrorInfo => ({
    code: 'too-long',
    message: `${subject} about ${tokens} tokens, which leaves no room for a reply in a window of ${window}.`,
    remedy,
  });
  if (history >= system + tools) return describe('This message needs', history, 'edit-message');
  if (system > tools) return describe('The system prompt needs', system, 'larger-window');
  return describe('The tools need', tools, 'larger-window');
}
