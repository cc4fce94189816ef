// Uses node:http, not fetch: fetch has a 300 s header timeout, and a cold prompt takes longer.
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export function sendRequest(url: string, method: string, body?: string, signal?: AbortSignal) {
  return new Promise<http.IncomingMessage>((resolve, reject) => {
    const headers = { 'content-type': 'application/json' };
    http
      .request(url, { method, headers, signal, agent: false }, resolve)
      .on('error', reject)
      .end(body);
  });
}

export async function postJson(url: string, body: unknown) {
  const response = await sendRequest(url, 'POST', JSON.stringify(body));
  const responseText = await text(response);
  if (response.statusCode !== 200) {
    throw new Error(`POST ${url} returned ${response.statusCode}: ${responseText}`);
  }
  return JSON.parse(responseText);
}

/** Listens on a free loopback port, with no timeouts. A rejection of `handleRequest` gives a 502. */
export async function startHttpServer(
  handleRequest: (request: http.IncomingMessage, response: http.ServerResponse) => Promise<void>,
) {
  const server = http.createServer(
    { requestTimeout: 0, keepAliveTimeout: 0 },
    (request, response) => {
      handleRequest(request, response).catch((error) => {
        if (response.headersSent) response.destroy();
        else response.writeHead(502).end(JSON.stringify({ error: error.message }));
      });
    },
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    port,
    url: `http://127.0.0.1:${port}`,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
