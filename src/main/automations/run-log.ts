import type { AutomationRun } from '../../shared/automations.ts';
import type { ChatSummary } from '../../shared/chat.ts';
import type { Message } from '../../shared/messages.ts';
import type { Store } from '../store/store.ts';

export type RunOutcome = Pick<AutomationRun, 'state' | 'cause'>;

const INTERRUPTED: RunOutcome = {
  state: 'interrupted',
  cause: 'Satchel closed before it ended.',
};

export function getRunOutcome({
  status,
  problem,
}: Pick<Message, 'status' | 'problem'>): RunOutcome {
  if (status === 'done') return { state: 'done' };
  if (status === 'stopped') return { state: 'cancelled' };
  if (status === 'length') return { state: 'failed', cause: 'The reply hit its token limit.' };
  return status === 'failed' ? { state: 'failed', cause: problem?.message } : INTERRUPTED;
}

/** The state of each run, by the id of its chat. */
export class RunLog {
  readonly #store: Store;
  readonly #records;
  readonly #runningChatIds = new Set<string>();

  constructor(store: Store) {
    this.#store = store;
    this.#records = store.automationRuns;
  }

  isRunning(chatId: string): boolean {
    return this.#runningChatIds.has(chatId);
  }

  /** A run is stored as interrupted until it ends, so that a crash needs no cleanup. */
  recordStart(id: string, startedAt: number): void {
    this.#records.put({ id, startedAt, ...INTERRUPTED });
    this.#runningChatIds.add(id);
  }

  recordEnd(run: AutomationRun): void {
    this.#runningChatIds.delete(run.id);
    this.#records.put(run);
  }

  list(automationId: string, limit: number): AutomationRun[] {
    const runs = this.#store.chats
      .listAutomationRuns(automationId, limit)
      .map((chat) => this.#getRun(chat));
    return runs.sort((a, b) => b.startedAt - a.startedAt);
  }

  delete(chatId: string): void {
    this.#records.delete(chatId);
  }

  #getRun({ id, updatedAt }: ChatSummary): AutomationRun {
    const run = this.#records.get(id);
    if (run) return this.isRunning(id) ? { id, startedAt: run.startedAt, state: 'running' } : run;
    // An imported chat has no run record, so its state is derived from its last message.
    const { leafId } = this.#store.chats.get(id);
    return {
      id,
      startedAt: updatedAt,
      ...(leafId ? getRunOutcome(this.#store.messages.getMetadata(leafId)) : INTERRUPTED),
    };
  }
}
