import type { ExposedTool } from '../schema/exposed-tools.ts';
import { DETAIL_LEVELS, type DetailLevel, formatSignature } from '../schema/signature.ts';
import { estimateTokens, truncateToTokens } from './tokens.ts';

interface Section {
  tools: ExposedTool[];
  level: DetailLevel;
  text: string;
  tokens: number;
}

export interface ToolIndex {
  text: string;
  /** The tools whose parameters are in `text`. */
  defined: ExposedTool[];
  /** Whether `text` names every tool. */
  isComplete: boolean;
}

/** Parameter descriptions take long to read on a CPU, so only an index this small has them. */
const FULL_DETAIL_TOKENS = 1200;

function renderSection(
  tools: ExposedTool[],
  level: DetailLevel,
  pinnedLevel: DetailLevel,
): Section {
  const entries = tools
    .toSorted((a, b) => Number(b.tool.pinned) - Number(a.tool.pinned))
    .map((tool) => formatSignature(tool, tool.tool.pinned ? pinnedLevel : level));
  const text = `## ${tools[0]?.tool.serverName}\n${entries.join(level === 'name' ? ', ' : '\n')}`;
  return { tools, level, text, tokens: estimateTokens(text) };
}

function sumTokens(sections: Section[]): number {
  return sections.reduce((sum, { tokens }) => sum + tokens, 0);
}

/** The longest sections lose detail first, so that one large server does not hide a small one. */
function reduceDetail(sections: Section[], tokenBudget: number): Section[] {
  while (sumTokens(sections) > tokenBudget) {
    const [longest] = sections
      .filter(({ level }) => level !== 'name')
      .toSorted((a, b) => b.tokens - a.tokens);
    if (!longest) break;
    const level = DETAIL_LEVELS[DETAIL_LEVELS.indexOf(longest.level) + 1] as DetailLevel;
    sections = sections.with(
      sections.indexOf(longest),
      renderSection(longest.tools, level, 'full'),
    );
  }
  return sections;
}

/** Lists `tools` by server, in as much detail as `tokenBudget` and `maxLevel` allow. */
export function buildToolIndex(
  tools: ExposedTool[],
  tokenBudget: number,
  maxLevel: DetailLevel,
): ToolIndex {
  const servers = [...Map.groupBy(tools, ({ tool }) => tool.serverId).values()];
  const render = (level: DetailLevel): Section[] =>
    servers.map((group) => renderSection(group, level, maxLevel));
  let sections = render(maxLevel);
  if (maxLevel === 'full' && sumTokens(sections) > FULL_DETAIL_TOKENS) {
    sections = render('described');
  }
  sections = reduceDetail(sections, tokenBudget);

  const isComplete = sumTokens(sections) <= tokenBudget;
  const share = isComplete ? Infinity : tokenBudget / sections.length;
  return {
    text: sections.map(({ text }) => truncateToTokens(text, share)).join('\n'),
    defined: sections.flatMap(({ tools: sectionTools, level }) =>
      sectionTools.filter(({ tool }) => level !== 'name' || tool.pinned),
    ),
    isComplete,
  };
}
