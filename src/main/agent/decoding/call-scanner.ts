import {
  getCallTag,
  getUnknownTag,
  opensBareCall,
  opensTaggedCall,
  type ScanRules,
} from './call-openings.ts';
import { CALL_TAGS, parseCalls, THINKING_TAGS } from './call-syntaxes.ts';
import type { ParsedCall } from './json-calls.ts';

export type Segment =
  | { type: 'text' | 'thinking'; text: string }
  /** The template opened the thinking, so all text up to here was thinking. */
  | { type: 'thinking-ended' }
  | ({ type: 'call' } & ParsedCall);

/** A small model may answer by copying a result together with its tags. */
const RESULT_TAGS = ['<tool_response>', '</tool_response>'];
const THINKING_OPENINGS = THINKING_TAGS.map(([opening]) => opening);
const THINKING_CLOSINGS = THINKING_TAGS.map(([, closing]) => closing);
const CLOSING_TAGS = CALL_TAGS.flatMap(([, closing]) => closing ?? [])
  .map((tag) => RegExp.escape(tag))
  .join('|');
const BEFORE_BODY = /^\s*(```\w*\s*)?((\[\s*|print\()(?=[\w.-]+\())?/;
/** Small models write a bracket too many, or leave the closing tag unfinished. */
const AFTER_BODY = new RegExp(
  String.raw`^[\s}\])]*(\x60{3}\s*(?=</|$))?((${CLOSING_TAGS}|<\|?/tool_calls?(?![\w-])\|?)\s*)?`,
);
const NEXT_CALL = /^[\s,;]*(?={\s*["']name)|^ *[,\n]\s*(?=[\w.-]+\(\s*(\w+\s*=|\)))/;
const ATTEMPTED_CALL = /["'](arguments|parameters)["']|^[\w.-]+\(\s*(\w+\s*=|["'])/;

/** Parses consecutive calls. `sources` are their own texts, and `rest` is what follows them. */
function parseSequence(text: string): { calls: ParsedCall[]; sources: string[]; rest: string } {
  const calls: ParsedCall[] = [];
  const sources: string[] = [];
  let body = text.slice(getCallTag(text).length).replace(BEFORE_BODY, '');
  for (;;) {
    const parsed = parseCalls(body);
    calls.push(...parsed.calls);
    sources.push(body.slice(0, parsed.length));
    const rest = body.slice(parsed.length);
    if (!NEXT_CALL.test(rest)) return { calls, sources, rest };
    body = rest.replace(NEXT_CALL, '');
  }
}

/**
 * Splits a model's streamed text into prose, inline thinking and calls. The result does not depend
 * on chunk boundaries. A call inside code or thinking stays text.
 */
export class CallScanner {
  private readonly rules: ScanRules;
  private state: 'start' | 'thinking' | 'bareCall' | 'prose' | 'taggedCall' = 'start';
  private buffer = '';
  /** The backticks that opened the current code span or block. */
  private codeDelimiter = '';
  /** Set once thinking has been seen, after which a closing tag in prose is text. */
  private thinkingClosing = '';
  private hasProse = false;
  private segments: Segment[] = [];

  constructor(rules: ScanRules) {
    this.rules = rules;
  }

  push(text: string): Segment[] {
    this.buffer += text;
    return this.scan(false);
  }

  end(): Segment[] {
    return this.scan(true);
  }

  private scan(isFinal: boolean): Segment[] {
    while (this.buffer && this.advance(isFinal));
    return this.segments.splice(0);
  }

  /** Consumes what is unambiguous in the current state, and returns whether to continue. */
  private advance(isFinal: boolean): boolean {
    if (this.state === 'start') return this.scanStart(isFinal);
    if (this.state === 'thinking') return this.scanThinking(isFinal);
    if (this.state === 'prose') return this.scanProse(isFinal);
    // A possible call is buffered until the output ends.
    return isFinal && (this.state === 'bareCall' ? this.scanBareCall() : this.scanTaggedCall());
  }

  private emit(length: number, type: 'text' | 'thinking' = 'text'): void {
    const text = this.buffer.slice(0, length);
    if (type === 'text' && text.trim()) this.hasProse = true;
    const last = this.segments.at(-1);
    if (last?.type === type) last.text += text;
    else if (text) this.segments.push({ type, text });
    this.buffer = this.buffer.slice(length);
  }

  private scanStart(isFinal: boolean): boolean {
    const text = this.buffer.trimStart();
    const [opening, closing] = THINKING_TAGS.find(([tag]) => text.startsWith(tag)) ?? [];
    if (opening && closing) {
      this.buffer = text.slice(opening.length);
      this.thinkingClosing = closing;
      this.state = 'thinking';
      return true;
    }
    const verdict = opensBareCall(text, this.rules, isFinal);
    const mayThink = !isFinal && THINKING_OPENINGS.some((tag) => tag.startsWith(text));
    if (verdict === 'maybe' || mayThink) return false;
    this.state = verdict === 'yes' ? 'bareCall' : 'prose';
    return true;
  }

  private scanThinking(isFinal: boolean): boolean {
    const end = this.buffer.indexOf(this.thinkingClosing);
    if (end < 0) {
      const retainedLength = isFinal ? 0 : this.thinkingClosing.length - 1;
      this.emit(Math.max(0, this.buffer.length - retainedLength), 'thinking');
      return false;
    }
    this.emit(end, 'thinking');
    this.buffer = this.buffer.slice(this.thinkingClosing.length);
    this.state = 'start';
    return true;
  }

  /** Data or prose that only contains a tool's name is not a call. */
  private isKnownCall({ name, arguments: args }: ParsedCall): boolean {
    const isData = typeof args === 'string' && !ATTEMPTED_CALL.test(args);
    return !isData && this.rules.isTool?.(name) === true;
  }

  private scanBareCall(): boolean {
    const text = this.buffer.trim();
    const tag = getUnknownTag(text);
    const { calls, sources, rest } = parseSequence(
      text.slice(tag.length).replace(/^```\w*\s*/, ''),
    );
    const isAlone = rest.replace(AFTER_BODY, '').replace(/^(```|<\/[\w-]+>?)/, '') === '';
    const isCopied = sources.some(this.rules.isQuoted);
    const isData = tag !== '' && !ATTEMPTED_CALL.test(text);
    const isKnown = calls.every((call) => this.isKnownCall(call)) && !isCopied && !isData;
    // Whatever follows a step in the loop's own format is a result that the model invented.
    const isStep = this.rules.expectsCall || (calls[0]?.check !== undefined && isKnown);
    this.state = 'prose';
    if (isStep || (isAlone && isKnown)) this.emitCalls(isCopied ? [] : calls, '');
    return true;
  }

  private scanProse(isFinal: boolean): boolean {
    const next = this.buffer.search(/[`<[\n]/);
    this.emit(next < 0 ? this.buffer.length : next);
    if (next < 0) return false;
    const backticks = /^`+/.exec(this.buffer)?.[0];
    if (backticks) {
      if (backticks === this.buffer && !isFinal) return false;
      if (!this.codeDelimiter) this.codeDelimiter = backticks;
      else if (backticks === this.codeDelimiter) this.codeDelimiter = '';
    } else if (this.buffer.startsWith('\n')) {
      if (this.codeDelimiter.length < '```'.length) this.codeDelimiter = '';
    } else if (!this.codeDelimiter) return this.scanTag(isFinal);
    this.emit(backticks?.length ?? 1);
    return true;
  }

  private scanTag(isFinal: boolean): boolean {
    const tags = [
      ...(this.rules.isTool ? RESULT_TAGS : []),
      ...(this.thinkingClosing ? [] : THINKING_CLOSINGS),
    ];
    const tag = tags.find((candidate) => this.buffer.startsWith(candidate));
    if (tag) {
      if (THINKING_CLOSINGS.includes(tag)) this.reclassifyAsThinking(tag);
      else this.buffer = this.buffer.slice(tag.length);
      return true;
    }
    if (!isFinal && tags.some((candidate) => candidate.startsWith(this.buffer))) return false;
    const verdict = opensTaggedCall(this.buffer, this.rules, isFinal);
    if (verdict === 'yes') this.state = 'taggedCall';
    if (verdict === 'no') this.emit(1);
    return verdict !== 'maybe';
  }

  private reclassifyAsThinking(closing: string): void {
    this.segments.push({ type: 'thinking-ended' });
    this.thinkingClosing = closing;
    this.hasProse = false;
    this.state = 'thinking';
  }

  private scanTaggedCall(): boolean {
    const { calls, sources, rest } = parseSequence(this.buffer);
    const following = rest.replace(AFTER_BODY, '');
    const isExample =
      this.hasProse &&
      /^[^<[]/.test(following) &&
      !calls.some(({ name }) => this.rules.isTool?.(name));
    const isCopied = calls.length > 0 && sources.some(this.rules.isQuoted);
    const isInThinking = THINKING_CLOSINGS.some((closing) => rest.includes(closing));
    this.state = 'prose';
    if (isExample || isCopied || isInThinking) this.emit(this.buffer.length - rest.length);
    // Text after a result that the model invented is based on that result.
    else this.emitCalls(calls, following.startsWith('<tool_response>') ? '' : following);
    return true;
  }

  private emitCalls(calls: ParsedCall[], rest: string): void {
    for (const call of calls) this.segments.push({ type: 'call', ...call });
    this.buffer = rest;
  }
}
