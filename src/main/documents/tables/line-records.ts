import type { Records } from './records.ts';

const MIN_LINE_COUNT = 5;
const MIN_SHAPE_RATIO = 0.8;
const SAMPLE_LINE_COUNT = 1000;
/** A timestamp or level after this offset is part of the message. */
const PREFIX_LENGTH = 100;
/** ISO and numeric dates, the Common Log Format, syslog, or a time alone. */
const TIMESTAMP =
  /(?:\d{1,4}[-/.](?:\d\d|[A-Z][a-z]{2})[-/.]\d{2,4}[T :]|[A-Z][a-z]{2} +\d\d? )?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d)?/;
const LEVEL_NAMES = 'TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|SEVERE|CRITICAL|FATAL';
const UPPER_CASE_LEVEL = new RegExp(`\\b(?:${LEVEL_NAMES})\\b`);
const DELIMITED_LEVEL = new RegExp(`(?<=\\[|level=|\\dZ? )(?:${LEVEL_NAMES})\\b`, 'i');
/** The ends of sentences and statements, and the starts of headings, tags, comments and declarations. */
const PROSE_OR_CODE = /[.!?。,;:{}()]$|^(?:#|<\/?[a-z]|\/\/|\/?\*|```|import |from |export )/;

function findTimestamp(line: string): string | null {
  return TIMESTAMP.exec(line.slice(0, PREFIX_LENGTH))?.[0] ?? null;
}

function findLevel(line: string): string | null {
  const prefix = line.slice(0, PREFIX_LENGTH);
  return (DELIMITED_LEVEL.exec(prefix) ?? UPPER_CASE_LEVEL.exec(prefix))?.[0].toUpperCase() ?? null;
}

/** The first three tokens, with each run of words as `a` and each number as `0`. */
function getShape(line: string): string {
  return line
    .slice(0, PREFIX_LENGTH)
    .replaceAll(/\p{L}[\p{L}\p{M}\d '’_-]*/gu, 'a')
    .replaceAll(/\d+/g, '0')
    .replaceAll(/\s+/g, ' ')
    .slice(0, 3);
}

function haveCommonShape(lines: string[]): boolean {
  const groups = Map.groupBy(
    lines.filter((line) => !PROSE_OR_CODE.test(line.trim().replace(/ \([^()]*\)$/, ''))),
    getShape,
  );
  return [...groups].some(
    // Words alone, or words before a comma or a period, are wrapped prose.
    ([shape, group]) =>
      !/^a(?:$|[,.] |[，。、=(])/.test(shape) && group.length >= lines.length * MIN_SHAPE_RATIO,
  );
}

/** Reads a log, or other text with one record per line. `line_number` counts empty lines too. */
export function parseLineRecords(text: string): Records | undefined {
  const lines = text
    .split('\n')
    .map((line, index) => ({ line: line.trimEnd(), lineNumber: index + 1 }))
    .filter(({ line }) => line !== '');
  const step = Math.ceil(lines.length / SAMPLE_LINE_COUNT);
  const sample = lines.filter((_, index) => index % step === 0).map(({ line }) => line);
  if (sample.length < MIN_LINE_COUNT) return undefined;
  // The frames of a stack trace continue the preceding record.
  const entries = sample.filter((line) => !/^\s+(?:at |File ")/.test(line));
  const isCommon = (findField: (line: string) => string | null): boolean =>
    entries.filter(findField).length > entries.length / 2;
  const hasTimestamp = isCommon(findTimestamp);
  const hasLevel = isCommon(findLevel);
  if (!hasTimestamp && !hasLevel && !haveCommonShape(sample)) return undefined;
  return {
    header: [
      'line_number',
      'line',
      ...(hasTimestamp ? ['timestamp'] : []),
      ...(hasLevel ? ['level'] : []),
    ],
    rows: lines.map(({ line, lineNumber }) => [
      lineNumber,
      line,
      ...(hasTimestamp ? [findTimestamp(line)] : []),
      ...(hasLevel ? [findLevel(line)] : []),
    ]),
    warnings: [],
  };
}
