import type { ToolDefinition } from '../../../shared/tools.ts';
import type { Conversation } from '../task.ts';

export const DEFAULT_TOKEN_RATIO = 1.1;
const MIN_TOKEN_RATIO = 0.8;
const MAX_TOKEN_RATIO = 6;
/** In a shorter prompt, the template's own tokens would distort the ratio. */
const MIN_SAMPLE_TOKENS = 400;
const MAX_CHAT_COUNT = 100;

/** What a host has reported about one chat, whose language determines its token counts. */
class TokenCalibration {
  /** Actual tokens per estimated token. */
  tokenRatio = DEFAULT_TOKEN_RATIO;
  readonly rejectedTools = new WeakSet<ToolDefinition>();

  recordCount(estimated: number, reported: number | undefined): void {
    if (reported && estimated >= MIN_SAMPLE_TOKENS) this.setRatio(reported / estimated);
  }

  /** A prompt overflowed the context window, so it had at least `minTokens`. */
  recordOverflow(estimated: number, minTokens: number): void {
    this.setRatio(Math.max(this.tokenRatio * 1.2, minTokens / estimated));
  }

  private setRatio(ratio: number): void {
    this.tokenRatio = Math.min(MAX_TOKEN_RATIO, Math.max(MIN_TOKEN_RATIO, ratio));
  }
}

const calibrations = new Map<string, TokenCalibration>();

/** An LRU cache across replies, keyed by the model and the chat's first message. */
export function getCalibration({ model, history }: Conversation): TokenCalibration {
  const key = JSON.stringify([model.info.hostId, model.info.name, history[0]?.id]);
  const calibration = calibrations.get(key) ?? new TokenCalibration();
  calibrations.delete(key);
  calibrations.set(key, calibration);
  const [oldestKey = ''] = calibrations.keys();
  if (calibrations.size > MAX_CHAT_COUNT) calibrations.delete(oldestKey);
  return calibration;
}
