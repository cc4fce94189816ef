import type { ServerDraft } from './servers.ts';

/** Which of a server's tools are enabled, unless a chat overrides it. */
export type DefaultTools = Pick<ServerDraft, 'allowedTools' | 'disabledTools'>;

export function isEnabledByDefault(tools: DefaultTools, name: string): boolean {
  return !tools.disabledTools.includes(name) && (tools.allowedTools?.includes(name) ?? true);
}

export function setToolsEnabled(
  tools: DefaultTools,
  names: string[],
  isEnabled: boolean,
): DefaultTools {
  const updateList = (list: string[], isListed: boolean): string[] => [
    ...list.filter((name) => !names.includes(name)),
    ...(isListed ? names : []),
  ];
  return {
    allowedTools: tools.allowedTools && updateList(tools.allowedTools, isEnabled),
    disabledTools: updateList(tools.disabledTools, !isEnabled),
  };
}
