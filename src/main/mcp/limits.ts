export interface Limits {
  /** For the handshake, unless the server's package is being downloaded. */
  startupTimeoutMs: number;
  /** The idle timeout of a package download. */
  downloadTimeoutMs: number;
  /** The idle timeout of a request. Progress resets it, and waiting for the user pauses it. */
  requestTimeoutMs: number;
  /** The delays before successive restarts of a failed server. */
  restartDelaysMs: number[];
  maxMessageBytes: number;
}

export const DEFAULT_LIMITS: Limits = {
  startupTimeoutMs: 60_000,
  downloadTimeoutMs: 600_000,
  requestTimeoutMs: 300_000,
  restartDelaysMs: [500, 2000, 5000, 15_000, 30_000],
  maxMessageBytes: 100_000_000,
};

/**
 * The longest delay that `setTimeout` accepts. It disables the SDK's timeouts, which cannot be
 * paused.
 */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export function formatDuration(durationMs: number): string {
  return durationMs >= 120_000
    ? `${Math.round(durationMs / 60_000)} minutes`
    : `${durationMs / 1000} seconds`;
}
