import { CALL_TAGS } from './call-syntaxes.ts';

export interface ScanRules {
  /** Absent when there are no tools, so that nothing is a call. */
  isTool?: (name: string) => boolean;
  /** A first word is buffered only while it can still become one of these. */
  toolNames: string[];
  /** Whether the model copied `text` from a result, in which case it is not a call. */
  isQuoted: (text: string) => boolean;
  /** Decoding is constrained, so JSON is a call whatever it names. */
  expectsCall: boolean;
}

/** `maybe` means that more text is needed. */
type Verdict = 'yes' | 'no' | 'maybe';

const OPENING_TAGS = CALL_TAGS.map(([opening]) => opening);
const CALL_BODIES = ['{', '[', '<function=', '```', 'call:'];
const CALL_OPENINGS = [
  '<function=',
  '[TOOL_CALLS]',
  ...OPENING_TAGS.flatMap((tag) => CALL_BODIES.map((body) => tag + body)),
];
const CALL_KEYS = ['name', 'tool', 'function', 'type', 'arguments', 'parameters', 'app', 'done'];
const JSON_OPENINGS = CALL_KEYS.flatMap((key) => [`{"${key}`, `[{"${key}`, `{'${key}`]);
const FENCES = ['```', '```json', '```xml', '```tool_call', '```tool_code'];
const BARE_CALL_OPENINGS = [
  ...JSON_OPENINGS,
  ...FENCES.flatMap((fence) => [...JSON_OPENINGS, '<tool_call>'].map((start) => fence + start)),
];
/** A name that opens a call. A `python` fence is excluded, because it holds an example. */
const BARE_NAME = /^(?:```tool_(?:call|code)\s+)?(?:\[\s*|print\()?([\w.-]*)(\(|$)/;
const TAGGED_NAME = /^(?:print\()?([\w.-]*)(\(|\s*<|\s*$)/;
const MAX_OPENING_LENGTH = 96;
const ANY_TAG = /^<[\w-]+>/;
const QUOTING_TAG = /^<(code|pre|example)>|think|thought|reason|tool.?res/i;

function canGrow(opening: string, isFinal: boolean): boolean {
  return !isFinal && opening.length < MAX_OPENING_LENGTH;
}

/** Ignores whitespace. */
function matchOpenings(text: string, openings: string[], isFinal: boolean): Verdict {
  const start = text.slice(0, MAX_OPENING_LENGTH).replace(/\s+/g, '');
  if (openings.some((opening) => start.startsWith(opening))) return 'yes';
  const mayMatch = canGrow(text, isFinal) && openings.some((opening) => opening.startsWith(start));
  return mayMatch ? 'maybe' : 'no';
}

/** Whether the name of a known tool and the start of its arguments follow `tag`. */
function matchToolName(text: string, tag: string, rules: ScanRules, isFinal: boolean): Verdict {
  const body = text.slice(tag.length, MAX_OPENING_LENGTH).trimStart();
  const [match, name = '', delimiter = ''] = (tag ? TAGGED_NAME : BARE_NAME).exec(body) ?? [];
  if (match === undefined) return 'no';
  if (delimiter.trim()) return rules.toolNames.includes(name) ? 'yes' : 'no';
  const mayMatch = ['print', ...rules.toolNames].some((known) => known.startsWith(name));
  return mayMatch && canGrow(text, isFinal) ? 'maybe' : 'no';
}

/** The known call tag at the start of `text`, or an empty string. */
export function getCallTag(text: string): string {
  return OPENING_TAGS.find((tag) => text.startsWith(tag)) ?? '';
}

/** The tag at the start of `text`, if the model may have invented it to wrap a call. */
export function getUnknownTag(text: string): string {
  const [tag = ''] = ANY_TAG.exec(text.slice(0, MAX_OPENING_LENGTH)) ?? [];
  return OPENING_TAGS.includes(tag) || QUOTING_TAG.test(tag) ? '' : tag;
}

/** Whether a response starts like one that consists of a call alone. */
export function opensBareCall(text: string, rules: ScanRules, isFinal: boolean): Verdict {
  if (!rules.isTool) return 'no';
  if (/^<[\w-]*$/.test(text) && canGrow(text, isFinal)) return 'maybe';
  const tag = getUnknownTag(text);
  if (tag) {
    const wrapped = JSON_OPENINGS.map((opening) => tag + opening);
    return matchOpenings(text, wrapped, isFinal);
  }
  const verdict = matchToolName(text, '', rules, isFinal);
  const openings = [...(rules.expectsCall ? ['{'] : []), ...BARE_CALL_OPENINGS];
  return verdict === 'no' ? matchOpenings(text, openings, isFinal) : verdict;
}

export function opensTaggedCall(text: string, rules: ScanRules, isFinal: boolean): Verdict {
  if (!rules.isTool) return 'no';
  const tag = getCallTag(text);
  const verdict = matchOpenings(text, CALL_OPENINGS, isFinal);
  if (!tag || verdict === 'yes') return verdict;
  const nameVerdict = matchToolName(text, tag, rules, isFinal);
  return nameVerdict === 'no' ? verdict : nameVerdict;
}
