import { BUILTIN_SERVER_ID, type ToolDefinition } from '../../../shared/tools.ts';
import type { Tool } from '../task.ts';

export function createLoopTool(definition: ToolDefinition, run: Tool['run']): Tool {
  return { serverId: BUILTIN_SERVER_ID, serverName: 'Built-in', definition, pinned: false, run };
}
