import type { ModelEvent, ModelUsage } from '../model.ts';
import { createCallEvent } from '../wire-format.ts';
import { type ChatSetup, getCallKey } from './request.ts';

interface CallFragment {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown };
  extra_content?: unknown;
}

/** Some hosts, such as Mistral, send typed parts in place of a string. */
type Content = string | null | { type?: string; text?: string; thinking?: Content }[];

interface Delta {
  content?: Content;
  refusal?: string | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  tool_calls?: CallFragment[] | null;
}

export interface Chunk {
  /** `message` comes from a host that does not stream. */
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null }[];
  usage?: {
    prompt_tokens?: number;
    completion_tokens?: number;
    prompt_tokens_details?: { cached_tokens?: number } | null;
  } | null;
  timings?: { prompt_ms?: number; predicted_ms?: number };
}

interface PartialCall extends Pick<CallFragment, 'index' | 'id'> {
  name: string;
  text: string;
  extra?: unknown;
}

/** Converts chunks to events. Text is yielded at once; call fragments are joined until `finish`. */
export class ResponseParser {
  finishReason: string | undefined;
  readonly #calls: PartialCall[] = [];
  readonly #usage: ModelUsage = {};
  readonly #setup: ChatSetup;

  constructor(setup: ChatSetup) {
    this.#setup = setup;
  }

  *parse({ choices, usage, timings }: Chunk): Generator<ModelEvent> {
    const choice = choices?.[0];
    const delta = choice?.delta ?? choice?.message ?? {};
    const thinkingField = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
    if (delta[thinkingField]) this.#setup.learned.thinkingField = thinkingField;
    yield* parseContent(delta[thinkingField], 'thinking');
    yield* parseContent(delta.content || delta.refusal, 'text');
    for (const fragment of delta.tool_calls ?? []) this.#appendFragment(fragment);
    this.finishReason = choice?.finish_reason || this.finishReason;

    if (usage) {
      this.#usage.promptTokens = usage.prompt_tokens;
      this.#usage.cachedTokens = usage.prompt_tokens_details?.cached_tokens;
      this.#usage.completionTokens = usage.completion_tokens;
    }
    if (timings) {
      this.#usage.promptMs = timings.prompt_ms;
      this.#usage.completionMs = timings.predicted_ms;
    }
  }

  /** Yields the calls and `done`, and records each call's `extra_content` in the setup. */
  *finish(): Generator<ModelEvent> {
    const reason = this.finishReason === 'length' ? 'length' : 'stop';
    for (const { name, text, extra } of this.#calls) {
      // Empty arguments usually mean `{}`, but at the token limit they were not generated.
      const isTruncated = reason === 'length' && text === '';
      const call = isTruncated
        ? { type: 'call' as const, name, arguments: '' }
        : createCallEvent(name, text);
      if (extra) this.#setup.callExtras.set(getCallKey(call), extra);
      yield call;
    }
    yield { type: 'done', reason, usage: this.#usage };
  }

  #appendFragment(fragment: CallFragment): void {
    const call = this.#findOrCreateCall(fragment);
    const { name, arguments: rawArguments } = fragment.function ?? {};
    // LM Studio splits a name over fragments, and others repeat the full name in each.
    if (name && name !== call.name) call.name += name;
    if (rawArguments)
      call.text += typeof rawArguments === 'string' ? rawArguments : JSON.stringify(rawArguments);
    call.extra ??= fragment.extra_content;
  }

  /** Gemini sends no index, and some hosts always send 0, so a new id also starts a call. */
  #findOrCreateCall({ index, id, function: functionFragment }: CallFragment): PartialCall {
    const hasIndex = typeof index === 'number';
    const last = this.#calls.findLast((call) => !hasIndex || call.index === index);
    const isNewCall = id && last?.id ? id !== last.id : !hasIndex && last?.text;
    if (last && !(isNewCall && functionFragment?.name)) return last;
    const call = { index, id, name: '', text: '' };
    this.#calls.push(call);
    return call;
  }
}

function* parseContent(
  content: Content | undefined,
  type: 'text' | 'thinking',
): Generator<ModelEvent> {
  if (typeof content === 'string' && content) yield { type, text: content };
  if (!Array.isArray(content)) return;
  for (const part of content) {
    const isThinking = part.type === 'thinking' || part.type === 'reasoning';
    yield* parseContent(part.thinking ?? part.text, isThinking ? 'thinking' : type);
  }
}
