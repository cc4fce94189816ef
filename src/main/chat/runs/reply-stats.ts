import type { ReplyStats } from '../../../shared/messages.ts';

/** Combines the statistics of a reply with those of its continuation. */
export function mergeReplyStats(first?: ReplyStats, second?: ReplyStats): ReplyStats | undefined {
  if (!first || !second) return first ?? second;
  const timed = [first, second].filter(({ tokensPerSecond }) => tokensPerSecond);
  const timedTokenCount = timed.reduce((sum, stats) => sum + stats.replyTokens, 0);
  const timedSeconds = timed.reduce(
    (sum, { replyTokens, tokensPerSecond = 1 }) => sum + replyTokens / tokensPerSecond,
    0,
  );
  return {
    // The size of the last prompt, which contains all earlier ones.
    promptTokens: second.promptTokens || first.promptTokens,
    replyTokens: first.replyTokens + second.replyTokens,
    tokensPerSecond: timedSeconds ? timedTokenCount / timedSeconds : undefined,
    firstTokenMilliseconds: first.firstTokenMilliseconds ?? second.firstTokenMilliseconds,
    milliseconds: first.milliseconds + second.milliseconds,
    hadServerTools: first.hadServerTools || second.hadServerTools,
  };
}
