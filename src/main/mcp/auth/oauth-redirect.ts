import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface RedirectListener {
  url: string;
  state: string;
  /** The query of the first request that carries `state`. */
  callbackQuery: Promise<URLSearchParams>;
  close: () => void;
}

/** Listens on loopback for the OAuth redirect. */
export async function listenForRedirect(port = 0): Promise<RedirectListener> {
  const state = randomUUID();
  const server = createServer();
  const callbackQuery = new Promise<URLSearchParams>((resolve) => {
    server.on('request', (request, response) => {
      const query = new URLSearchParams(request.url?.replace(/^[^?]*/, ''));
      const headers = { 'content-type': 'text/plain; charset=utf-8', connection: 'close' };
      if (query.get('state') !== state) {
        response.writeHead(400, headers).end('Satchel did not start this sign-in.');
        return;
      }
      response.once('close', () => resolve(query));
      response.writeHead(200, headers).end('You can close this tab and go back to Satchel.');
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`;
  return { url, state, callbackQuery, close: () => server.close().closeAllConnections() };
}
