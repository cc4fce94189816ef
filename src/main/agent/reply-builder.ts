import type { CallPart, Part, PartChange, ReplyStats } from '../../shared/messages.ts';
import { applyPartChange } from '../../shared/parts.ts';
import type { Phase } from '../../shared/runs.ts';
import { createTextResult } from '../../shared/tools.ts';
import type { RequestTrace } from '../../shared/trace.ts';
import type { ModelUsage } from '../models/model.ts';
import type { ReplyEvent } from './task.ts';

const NOT_STARTED = createTextResult('The user stopped the reply before this call ran.', true);

/** The parts and statistics of the reply that is being generated. Emits every change. */
export class ReplyBuilder {
  parts: Part[];
  private readonly emit: (event: ReplyEvent) => void;
  private readonly startTimeMs = performance.now();
  private phase?: Phase;
  private firstTokenMs?: number;
  private promptTokens = 0;
  private completionTokens = 0;
  private completionMs = 0;

  constructor(parts: Part[], emit: (event: ReplyEvent) => void) {
    this.parts = parts;
    this.emit = emit;
  }

  get calls(): CallPart[] {
    return this.parts.filter((part) => part.type === 'call');
  }

  addPart(part: Part): void {
    this.applyChange({ type: 'put', index: this.parts.length, part });
  }

  appendText(type: 'text' | 'thinking', text: string): void {
    const index = this.parts.length - 1;
    if (this.parts[index]?.type === type) this.applyChange({ type: 'append', index, text });
    else if (text.trim()) this.addPart({ type, text: text.replace(/^\s*\n/, '') });
  }

  /** Separates the last text from the output of another request. */
  endParagraph(): void {
    const last = this.parts.at(-1);
    if (last?.type === 'text' && !last.text.endsWith('\n\n')) this.appendText('text', '\n\n');
  }

  /** Moves `text`, which ends the last part, into a thinking part. */
  convertToThinking(text: string): void {
    const index = this.parts.length - 1;
    const last = this.parts[index];
    if (last?.type !== 'text' || !text.trim()) return;
    const earlierText = last.text.slice(0, -text.length);
    const part: Part = earlierText
      ? { type: 'text', text: earlierText }
      : { type: 'thinking', text };
    this.applyChange({ type: 'put', index, part });
    if (earlierText) this.addPart({ type: 'thinking', text });
  }

  /** Ignores a duplicate. */
  addNotice(text: string): void {
    const isDuplicate = this.parts.some((part) => part.type === 'notice' && part.text === text);
    if (!isDuplicate) this.addPart({ type: 'notice', text });
  }

  updateCall(id: string, patch: Partial<CallPart>): void {
    const index = this.parts.findIndex((part) => part.type === 'call' && part.id === id);
    const part = this.parts[index];
    if (part?.type !== 'call') return;
    this.applyChange({ type: 'put', index, part: { ...part, ...patch } });
  }

  /** A stopped call without a result was running, so it may have taken effect. */
  stopOpenCalls(): void {
    for (const { id, state } of this.calls) {
      if (state === 'waiting') this.updateCall(id, { state: 'stopped', result: NOT_STARTED });
      if (state === 'running') this.updateCall(id, { state: 'stopped', progress: undefined });
    }
  }

  setPhase(phase: Phase): void {
    if (phase === 'writing') this.firstTokenMs ??= performance.now() - this.startTimeMs;
    if (phase !== this.phase) this.emit({ type: 'phase', phase });
    this.phase = phase;
  }

  recordRequest(trace: RequestTrace, usage: ModelUsage): void {
    this.promptTokens = usage.promptTokens ?? this.promptTokens;
    this.completionTokens += usage.completionTokens ?? 0;
    this.completionMs += usage.completionMs ?? 0;
    this.emit({ type: 'request', trace });
  }

  getStats(): ReplyStats {
    const { promptTokens, completionTokens, completionMs } = this;
    return {
      promptTokens,
      replyTokens: completionTokens,
      tokensPerSecond: completionMs ? (completionTokens * 1000) / completionMs : undefined,
      firstTokenMilliseconds: this.firstTokenMs,
      milliseconds: performance.now() - this.startTimeMs,
    };
  }

  private applyChange(change: PartChange): void {
    this.parts = applyPartChange(this.parts, change);
    this.emit(change);
  }
}
