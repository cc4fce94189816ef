const SAVE_DELAY_MS = 300;

const pendingSaves = new Map<string, () => Promise<void>>();
let timer: number | undefined;

/** Runs `save` after a short delay, or when the page unloads. It replaces any earlier for `key`. */
export function scheduleSave(key: string, save: () => Promise<void>): void {
  pendingSaves.set(key, save);
  timer ??= window.setTimeout(flushSaves, SAVE_DELAY_MS);
}

export function flushSaves(): void {
  window.clearTimeout(timer);
  timer = undefined;
  for (const save of pendingSaves.values()) void save();
  pendingSaves.clear();
}

window.addEventListener('beforeunload', flushSaves);
