import { type FSWatcher, watch } from 'node:fs';
import { toErrorInfo } from '../../../shared/errors.ts';
import type { FileStamp } from '../../store/repositories/trigger-states.ts';
import type { Clock } from './clock.ts';
import {
  compareSnapshots,
  type FileChange,
  scanDirectory,
  type Snapshot,
} from './directory-scan.ts';

const DEBOUNCE_MS = 3000;
/** Limits how long a file that keeps changing, such as a log, delays the other changes. */
const SETTLE_TIMEOUT_MS = 60_000;
const RETRY_DELAY_MS = 30_000;

export interface DirectoryWatcherOptions {
  root: string;
  clock: Clock;
  /** The files that have been processed. When undefined, the first scan becomes the baseline. */
  baseline?: Snapshot;
  /** Stores changed entries of the baseline for the next start. */
  saveBaseline: (stamps: FileStamp[]) => void;
  /** Called when the directory has stopped changing, or a scan has failed. */
  onSettled: () => void;
}

/**
 * Tracks how a directory differs from a baseline. A file system event only schedules a scan, so no
 * change is lost or counted twice. There is one `FSWatcher` per directory, not per file.
 */
export class DirectoryWatcher {
  errorMessage: string | undefined;
  /** The result of the last scan, settled or not. */
  latestSnapshot: Snapshot | undefined;
  readonly #options: DirectoryWatcherOptions;
  /** Files whose baseline entry is updated in memory only. */
  readonly #filesInProgress = new Set<string>();
  #watchers: FSWatcher[] = [];
  #baseline: Snapshot | undefined;
  #settledSnapshot: Snapshot | undefined;
  #previousSnapshot: Snapshot | undefined;
  #changingSince: number | undefined;
  #cancelTimer: (() => void) | undefined;
  #scanDelayMs = DEBOUNCE_MS;
  #isScanning = false;
  #needsRescan = false;
  #isClosed = false;

  constructor(options: DirectoryWatcherOptions) {
    this.#options = options;
    this.#baseline = options.baseline;
    this.#scheduleScan(options.baseline ? DEBOUNCE_MS : 0);
  }

  /** Returns the settled changes since the baseline. */
  listChanges(): FileChange[] {
    if (!this.#baseline || !this.#settledSnapshot) return [];
    return compareSnapshots(this.#baseline, this.#settledSnapshot);
  }

  /** Adds `changes` to the baseline and saves them. */
  markProcessed(changes: FileChange[]): void {
    for (const { file, stamp } of changes) {
      if (this.#baseline) setStamp(this.#baseline, file, stamp);
      if (this.#settledSnapshot) setStamp(this.#settledSnapshot, file, stamp);
    }
    this.#save(changes.filter(({ file }) => !this.#filesInProgress.has(file)));
  }

  /** Adds `changes` to the baseline, but saves nothing about their files until the commit. */
  markInProgress(changes: FileChange[]): void {
    for (const { file } of changes) this.#filesInProgress.add(file);
    this.markProcessed(changes);
  }

  commitInProgress(): void {
    this.#save(
      [...this.#filesInProgress].map((file) => ({ file, stamp: this.#baseline?.get(file) })),
    );
    this.#filesInProgress.clear();
  }

  /** Scans without waiting for the directory to settle. */
  async scanNow(): Promise<Snapshot | undefined> {
    this.latestSnapshot = await scanDirectory(this.#options.root).catch(() => this.latestSnapshot);
    return this.latestSnapshot;
  }

  close(): void {
    this.#isClosed = true;
    this.#cancelTimer?.();
    for (const watcher of this.#watchers) watcher.close();
  }

  #save(stamps: FileStamp[]): void {
    if (stamps.length > 0 && !this.#isClosed) this.#options.saveBaseline(stamps);
  }

  #scheduleScan(delayMs: number): void {
    if (this.#isScanning) this.#needsRescan = true;
    else if (!this.#isClosed) {
      this.#cancelTimer ??= this.#options.clock.setTimer(delayMs, () => void this.#scan());
    }
  }

  async #scan(): Promise<void> {
    this.#cancelTimer = undefined;
    this.#isScanning = true;
    this.#needsRescan = false;
    const startedAt = performance.now();
    // New watchers cover the subdirectories that were added, removed or replaced.
    const previousWatchers = this.#watchers;
    this.#watchers = [];
    try {
      const { root } = this.#options;
      const snapshot = await scanDirectory(root, (directory) => this.#watchDirectory(directory));
      this.errorMessage = undefined;
      // Scanning a large, busy directory takes at most a tenth of the time.
      this.#scanDelayMs = Math.max(DEBOUNCE_MS, (performance.now() - startedAt) * 10);
      if (!this.#isClosed) this.#processSnapshot(snapshot);
    } catch (error) {
      this.errorMessage = toErrorInfo(error).message;
      if (!this.#isClosed) this.#options.onSettled();
    }
    for (const watcher of previousWatchers) watcher.close();
    this.#isScanning = false;
    if (this.errorMessage) this.#scheduleScan(RETRY_DELAY_MS);
    else if (this.#needsRescan) this.#scheduleScan(this.#scanDelayMs);
  }

  #watchDirectory(directory: string): void {
    if (this.#isClosed) return;
    const onEvent = (): void => this.#scheduleScan(this.#scanDelayMs);
    this.#watchers.push(watch(directory, onEvent).on('error', onEvent));
  }

  /** The directory is settled when two consecutive scans are equal, or after the timeout. */
  #processSnapshot(snapshot: Snapshot): void {
    if (!this.#baseline) {
      this.#baseline = new Map(snapshot);
      this.#options.saveBaseline(compareSnapshots(new Map(), snapshot));
    }
    const unsettledChanges = compareSnapshots(this.#previousSnapshot ?? this.#baseline, snapshot);
    this.#previousSnapshot = snapshot;
    this.latestSnapshot = snapshot;
    const now = this.#options.clock.now();
    if (unsettledChanges.length > 0) {
      this.#needsRescan = true;
      this.#changingSince ??= now;
      if (now - this.#changingSince < SETTLE_TIMEOUT_MS) return;
    }
    this.#changingSince = undefined;
    this.#settledSnapshot = new Map(snapshot);
    for (const { file } of unsettledChanges) {
      setStamp(this.#settledSnapshot, file, this.#baseline.get(file));
    }
    this.#options.onSettled();
  }
}

function setStamp(snapshot: Snapshot, file: string, stamp: string | undefined): void {
  if (stamp === undefined) snapshot.delete(file);
  else snapshot.set(file, stamp);
}
