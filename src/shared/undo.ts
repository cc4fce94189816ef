/** How long a deleted chat can be brought back. */
export const UNDO_TIMEOUT_MS = 60_000;
