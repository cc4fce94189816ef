import { getRunKey, readJsonLines } from './results.ts';
import { TASK_KINDS } from './task.ts';

const Z_95 = 1.96;

type Row = ReturnType<typeof readJsonLines>[number];
type TimeField = 'cpuSeconds' | 'modelSeconds';

export function getWilsonInterval(successCount: number, totalCount: number): [number, number] {
  const zSquared = Z_95 ** 2;
  const center = successCount + zSquared / 2;
  const margin =
    Z_95 * Math.sqrt((successCount * (totalCount - successCount)) / totalCount + zSquared / 4);
  return [
    Math.max(0, center - margin) / (totalCount + zSquared),
    (center + margin) / (totalCount + zSquared),
  ];
}

const countSolved = (rows: Row[]) => rows.filter(({ isSolved }) => isSolved).length;
const sumField = (rows: Row[], field: string) => rows.reduce((sum, row) => sum + row[field], 0);
const hasNoCall = ({ turns }: Row) => turns.every(({ calls }) => calls.length === 0);
const formatNumber = (value: number, digitCount: number) =>
  Number.isFinite(value) ? value.toFixed(digitCount) : 'n/a';

function formatRate(rows: Row[], isSuccess = (row: Row) => row.isSolved): string {
  if (rows.length === 0) return 'n/a';
  const successCount = rows.filter(isSuccess).length;
  const [rate, low, high] = [
    successCount / rows.length,
    ...getWilsonInterval(successCount, rows.length),
  ].map((value) => Math.round(value * 100));
  return `${successCount}/${rows.length}, ${rate}% (${low} to ${high})`;
}

function formatTable([header, ...rows]: string[][]): string {
  return [header, header.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

function formatRunName({ variant, label, toolCount, contextWindow }: Row): string {
  const name = label ? `${variant} (${label})` : variant;
  return `${name}, ${toolCount ? `${toolCount} tools, ` : ''}context ${contextWindow}`;
}

/** Time from the cold task through the first solved one, or NaN if either is missing. */
function getColdSeconds(rows: Row[], field: TimeField): number {
  const solvedIndex = rows.findIndex(({ isSolved }) => isSolved);
  if (rows[0]?.cacheState !== 'cold' || solvedIndex < 0) return NaN;
  return sumField(rows.slice(0, solvedIndex + 1), field);
}

/** One column for each of `runs`. A comparison's runs must hold the same task ids. */
function formatMetrics(runs: Row[][], isComparison: boolean): string {
  const allRows = runs.flat();
  const table = [
    ['', ...runs.map(([row]) => formatRunName(row)), ...(isComparison ? ['Ratio'] : [])],
  ];
  function addRow(title: string, cells: string[], values: number[]): void {
    table.push([
      title,
      ...cells,
      ...(isComparison ? [formatNumber(values[0] / values[1], 2)] : []),
    ]);
  }
  function addRate(
    title: string,
    isIncluded: (row: Row) => boolean,
    isSuccess = (row: Row) => row.isSolved,
  ): void {
    if (!allRows.some(isIncluded)) return;
    const subsets = runs.map((rows) => rows.filter(isIncluded));
    addRow(
      title,
      subsets.map((rows) => formatRate(rows, isSuccess)),
      subsets.map((rows) => rows.filter(isSuccess).length),
    );
  }
  function addNumber(title: string, getValue: (rows: Row[]) => number, digitCount = 1): void {
    const values = runs.map(getValue);
    addRow(
      title,
      values.map((value) => formatNumber(value, digitCount)),
      values,
    );
  }

  addRate('Solved', () => true);
  addNumber('Failures', (rows) => rows.length - countSolved(rows), 0);
  for (const kind of new Set([...TASK_KINDS, ...allRows.map((row) => row.kind)])) {
    addRate(`Kind: ${kind}`, (row) => row.kind === kind);
  }
  if (allRows[0].suite === 'bfcl') return formatTable(table);

  addRate('English', (row) => row.language === 'en');
  addRate('Not English', (row) => row.language !== 'en');
  for (const language of new Set(allRows.map((row) => row.language))) {
    if (language !== 'en' && !isComparison)
      addRate(`Language: ${language}`, (row) => row.language === language);
  }
  addRate('No-tool requests with no call', (row) => row.kind === 'no-tool', hasNoCall);

  const field = allRows.every((row) => row.cpuSeconds !== undefined)
    ? 'cpuSeconds'
    : 'modelSeconds';
  const unit = field === 'cpuSeconds' ? 'processor s' : 'host-reported s';
  const notWarmIds = new Set(
    allRows.filter((row) => row.cacheState !== 'warm').map((row) => row.id),
  );
  const selectWarm = (rows: Row[]) =>
    rows.filter((row) => (isComparison ? !notWarmIds.has(row.id) : row.cacheState === 'warm'));
  addNumber(`Cold time to the first right answer, ${unit}`, (rows) => getColdSeconds(rows, field));
  addNumber('Warm tasks', (rows) => selectWarm(rows).length, 0);
  addNumber(
    `Warm time, failures included, per solved task, ${unit}`,
    (rows) => sumField(selectWarm(rows), field) / countSolved(selectWarm(rows)),
  );
  addNumber(`Mean warm time of a no-tool turn, ${unit}`, (rows) => {
    const noToolRows = selectWarm(rows).filter(({ kind }) => kind === 'no-tool');
    return sumField(noToolRows, field) / noToolRows.length;
  });
  addNumber(
    'Mean generated tokens per task',
    (rows) => sumField(rows, 'completionTokenCount') / rows.length,
    0,
  );
  addNumber(
    'Longest prompt, tokens',
    (rows) =>
      Math.max(
        0,
        ...rows.flatMap((row) => row.requests.map((request) => request.promptTokenCount)),
      ),
    0,
  );
  return formatTable(table);
}

function formatFailedChanges(rows: Row[], showHeldOut: boolean): string[] {
  const failedRows = rows.filter(({ isChange, isSolved }) => isChange && !isSolved);
  if (failedRows.length === 0) return [];
  const items = failedRows.flatMap(({ id, suite, turns }) =>
    turns.map(({ answer, callSummary = 'No call summary.', status }, index) => {
      const text =
        suite === 'held-out' && !showHeldOut
          ? 'hidden without --show-held-out'
          : JSON.stringify(answer);
      return `- ${id}, turn ${index + 1} (${status}): ${text}; ${callSummary}`;
    }),
  );
  return [`### Failed change tasks: ${formatRunName(rows[0])}`, items.join('\n')];
}

/** Satchel against another variant or build at one tool count, or one build at two tool counts. */
function isComparable(first: Row, second: Row): boolean {
  const isSameBuild = first.variant === second.variant && first.label === second.label;
  return first.variant === 'satchel' && (isSameBuild || first.toolCount === second.toolCount);
}

function formatComparisons(runs: Row[][]): string[] {
  const selectShared = (rows: Row[], otherRows: Row[]) =>
    rows.filter(({ id }) => otherRows.some((row) => row.id === id));
  return runs.flatMap((first, index) =>
    runs.slice(index + 1).flatMap((second) => {
      const pair = [selectShared(first, second), selectShared(second, first)];
      if (pair[0].length === 0 || !isComparable(first[0], second[0])) return [];
      return [
        `### Comparison over the ${pair[0].length} tasks that both ran`,
        formatMetrics(pair, true),
      ];
    }),
  );
}

/** Returns Markdown. A task with several rows in one run counts once, by its last row. */
export function createReport(files: string[], showHeldOut = false): string {
  const rowsByTask = new Map(
    files.flatMap((file) => readJsonLines(file)).map((row) => [getRunKey(row) + row.id, row]),
  );
  const sections = Map.groupBy(rowsByTask.values(), ({ model, suite }) => `${model}, ${suite}`);
  const blocks = [...sections].flatMap(([title, rows]) => {
    const runs = [...Map.groupBy(rows, getRunKey).values()].toSorted(
      ([a], [b]) => Number(b.variant === 'satchel') - Number(a.variant === 'satchel'),
    );
    return [
      `## ${title}`,
      formatMetrics(runs, false),
      ...formatComparisons(runs),
      ...runs.flatMap((run) => formatFailedChanges(run, showHeldOut)),
    ];
  });
  return [
    '# Tool benchmark',
    'Tasks are model-written and model-labelled, and a program checks each outcome. BFCL is labelled by its authors. Ranges are 95% Wilson intervals.',
    ...blocks,
  ].join('\n\n');
}
