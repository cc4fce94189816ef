import {
  type JsonObject,
  createTextResult,
  type ToolDefinition,
  type ToolResult,
} from '../../../shared/tools.ts';

interface BuiltinTool extends ToolDefinition {
  run: (args: Record<string, string>) => string | Promise<string>;
}

export const BUILTIN_SERVER_NAME = 'Built-in';

/** These run unasked, so none may read, write or contact anything. */
const TOOLS: BuiltinTool[] = [
  {
    name: 'count_letters',
    description: 'Count how many times a letter occurs in a text.',
    inputSchema: {
      type: 'object',
      properties: { text: { type: 'string' }, letter: { type: 'string' } },
      required: ['text', 'letter'],
    },
    run: ({ text = '', letter = '' }) => countLetters(text, letter),
  },
  {
    name: 'get_current_time',
    description: 'Get the current date and time.',
    inputSchema: {
      type: 'object',
      properties: {
        timezone: {
          type: 'string',
          description: 'IANA name, like Europe/Paris. Omit for local time.',
        },
      },
    },
    run: ({ timezone }) => getCurrentTime(timezone || undefined),
  },
  {
    name: 'calculate',
    description: 'Evaluate an arithmetic expression exactly.',
    inputSchema: {
      type: 'object',
      properties: { expression: { type: 'string' } },
      required: ['expression'],
    },
    run: async ({ expression = '' }) => (await import('./arithmetic.ts')).calculate(expression),
  },
];

export const builtinTools: ToolDefinition[] = TOOLS.map(({ name, description, inputSchema }) => ({
  name,
  description,
  inputSchema,
  readOnly: true,
}));

/** `args` has passed the tool's schema. */
export async function callBuiltinTool(name: string, args: JsonObject): Promise<ToolResult> {
  const tool = TOOLS.find((candidate) => candidate.name === name);
  if (!tool) throw new Error(`There is no built-in tool named ${name}.`);
  return createTextResult(await tool.run(args as Record<string, string>));
}

function countLetters(text: string, letter: string): string {
  if (letter === '') throw new Error('Give the letter to count.');
  const normalizeText = (value: string): string => value.normalize().toLowerCase();
  const count = normalizeText(text).split(normalizeText(letter)).length - 1;
  return `"${letter}" occurs ${count} ${count === 1 ? 'time' : 'times'}.`;
}

function getCurrentTime(timeZone: string | undefined): string {
  try {
    const format = new Intl.DateTimeFormat('en-GB', {
      dateStyle: 'full',
      timeStyle: 'long',
      timeZone,
    });
    return `${format.format()} (${timeZone ?? format.resolvedOptions().timeZone})`;
  } catch {
    throw new Error(`"${timeZone}" is not a time zone. Use an IANA name, like America/New_York.`);
  }
}
