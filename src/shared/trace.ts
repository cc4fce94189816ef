/** Tokens of one request by kind. What remains of `window` is free. */
export interface ContextUsage {
  window: number;
  system: number;
  tools: number;
  history: number;
}

export interface Adjustment {
  kind: 'left-out' | 'shortened' | 'repaired';
  text: string;
}

/** One request to the model, for the Inspector. */
export interface RequestTrace {
  /** A few words, such as "Choose tools" or "Answer". */
  purpose: string;
  /** The body as sent to the host, with images replaced by their size. */
  sent: unknown;
  /** The model's output before any repair. */
  received: string;
  usage: ContextUsage;
  adjustments: Adjustment[];
  promptTokens?: number;
  replyTokens?: number;
  promptMilliseconds?: number;
  milliseconds: number;
}
