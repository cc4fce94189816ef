import { randomUUID } from 'node:crypto';
import type {
  PendingInputRequest,
  ResponseTo,
  UserInputRequest,
  UserInputResponse,
} from '../../../shared/runs.ts';
import { raceWithAbort } from '../../async/race-with-abort.ts';

/** Waits for the user's response. Rejects when the reply is stopped or `signal` aborts. */
export type RequestUserInput = <Request extends UserInputRequest>(
  request: Request,
  signal?: AbortSignal,
) => Promise<ResponseTo<Request['kind']>>;

/** The input requests that one reply is waiting for. */
export class PendingInputRequests {
  readonly #entriesById = new Map<
    string,
    { request: PendingInputRequest; resolve: (response: UserInputResponse) => void }
  >();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  list(): PendingInputRequest[] {
    return [...this.#entriesById.values()].map(({ request }) => request);
  }

  /** Removes the request and rejects when `signal` aborts. */
  async waitForResponse<Request extends UserInputRequest>(
    request: Request,
    signal: AbortSignal,
  ): Promise<ResponseTo<Request['kind']>> {
    signal.throwIfAborted();
    const id = randomUUID();
    const { promise, resolve } = Promise.withResolvers<UserInputResponse>();
    this.#entriesById.set(id, { request: { ...request, id }, resolve });
    try {
      this.#onChange();
      return (await raceWithAbort(promise, signal)) as ResponseTo<Request['kind']>;
    } finally {
      this.#entriesById.delete(id);
      this.#onChange();
    }
  }

  /** Ignores a late or repeated response. */
  resolve(id: string, response: UserInputResponse): void {
    const entry = this.#entriesById.get(id);
    if (entry?.request.kind === response.kind) entry.resolve(response);
  }
}
