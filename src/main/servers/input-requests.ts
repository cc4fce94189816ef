import { randomUUID } from 'node:crypto';
import type { ElicitationAnswer, ServerInputRequest } from '../../shared/servers.ts';
import type { RequestCallbacks } from '../mcp/session/pending-requests.ts';

type Respond = (response: ElicitationAnswer) => void;

/** The pending elicitations of requests that were made outside a chat. */
export class ServerInputRequests {
  readonly #pending = new Map<ServerInputRequest, Respond>();
  readonly #onChange: (requests: ServerInputRequest[]) => void;

  constructor(onChange: (requests: ServerInputRequest[]) => void) {
    this.#onChange = onChange;
  }

  /** Oldest first. */
  list(): ServerInputRequest[] {
    return [...this.#pending.keys()];
  }

  /** An `elicit` callback whose requests stay in the list until they get a response or are cancelled. */
  createElicitCallback(serverName: string): RequestCallbacks['elicit'] {
    return (request, cancelSignal) =>
      new Promise((resolve) => {
        const id = randomUUID();
        this.#pending.set({ id, serverName, request }, resolve);
        cancelSignal.addEventListener('abort', () => this.respond(id, { action: 'cancel' }));
        this.#onChange(this.list());
      });
  }

  /** Ignores an `id` that is no longer pending. */
  respond(id: string, response: ElicitationAnswer): void {
    for (const [request, resolve] of this.#pending) {
      if (request.id !== id) continue;
      this.#pending.delete(request);
      this.#onChange(this.list());
      resolve(response);
    }
  }
}
