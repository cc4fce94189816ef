import type { ServerConfigs } from './mcp-clients.ts';

export interface VariantContext {
  cli: string;
  model: string;
  /** Base URL of the model host, as the variant sees it. */
  url: string;
  contextWindow: number;
  workspace: string;
  serverConfigs: ServerConfigs;
}

export interface Turn {
  answer: string;
  status: string;
  error?: string;
  calls: {
    server?: string;
    name: string;
    arguments: Record<string, unknown>;
    /** Satchel's call state, such as `done` or `invalid`. */
    state?: string;
    isError: boolean;
    result?: string;
  }[];
  /** The line that Satchel shows under a reply. */
  callSummary?: string;
}

export interface VariantResult {
  turns: Turn[];
  exitCode?: number;
  stderr?: string;
}
