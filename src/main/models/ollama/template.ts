const ACTION = /\{\{-?\s*(.*?)\s*-?\}\}/gs;
const OPENS_BLOCK = /^(if|range|with|block|define)\b/;
const MESSAGE_LOOP = /^range\b.*\.Messages\b/s;
const TOOL_LOOP = /^range\b.*\.Tools\b/s;
const PRINTS_TOOLS = /^(json )?\$?\.Tools\b/;
const PRINTS_TOOL = /^(\.|\$\w+)$/;
const PRINTS_FUNCTION = /^(\$\w+)?\.Function(\.Parameters)?$/;

/**
 * Returns whether a Go template renders the tool list unusably. A tool printed without `json`
 * becomes a Go struct dump. A list inside the message loop is tied to the last user turn, so it is
 * missing after a tool result. Rendering a prompt in Ollama would show both, but loads the model.
 *
 * @param printsToolAsJson Whether this Ollama prints a whole tool as JSON even without `json`.
 */
export function hasBrokenToolTemplate(template: string, printsToolAsJson: boolean): boolean {
  const blocks: string[] = [];
  for (const [, action = ''] of template.matchAll(ACTION)) {
    const writesList = TOOL_LOOP.test(action) || PRINTS_TOOLS.test(action);
    if (writesList && blocks.some((block) => MESSAGE_LOOP.test(block))) return true;

    const loop = blocks.findLast((block) => block.startsWith('range')) ?? '';
    const printsStruct =
      PRINTS_FUNCTION.test(action) || (!printsToolAsJson && PRINTS_TOOL.test(action));
    if (TOOL_LOOP.test(loop) && printsStruct) return true;

    if (OPENS_BLOCK.test(action)) blocks.push(action);
    else if (action === 'end') blocks.pop();
  }
  return false;
}
