import { once } from 'node:events';
import { createServer } from 'node:http';

/** An entry in the shape of the MCP Registry API. */
export function createRegistryEntry(name, server = {}, status = 'active') {
  const npm = {
    registryType: 'npm',
    identifier: name,
    version: '1.2.3',
    transport: { type: 'stdio' },
  };
  return {
    server: {
      name: `com.example/${name}`,
      description: `Tools for ${name}.`,
      version: '1.2.3',
      packages: [npm],
      ...server,
    },
    _meta: { 'io.modelcontextprotocol.registry/official': { status, isLatest: true } },
  };
}

/** A registry on loopback. `next(handler)` takes over one request; `files` are served by path. */
export async function startRegistry(entries = []) {
  const requests = [];
  const handlers = [];
  const files = new Map();

  function list({ searchParams }) {
    const word = searchParams.get('search') ?? '';
    const matches = entries.filter((entry) => String(entry.server?.name).includes(word));
    const start = Number(searchParams.get('cursor') ?? 0);
    const end = start + Number(searchParams.get('limit') ?? 30);
    const servers = matches.slice(start, end);
    const nextCursor = end < matches.length ? String(end) : undefined;
    return JSON.stringify({ servers, metadata: { count: servers.length, nextCursor } });
  }

  const server = createServer((request, response) => {
    const url = new URL(request.url, 'http://localhost');
    requests.push(url);
    const body = url.pathname === '/v0.1/servers' ? list(url) : files.get(url.pathname);
    const answer = () =>
      response
        .writeHead(
          body ? 200 : 404,
          url.pathname.endsWith('/') ? { 'content-type': 'text/html' } : {},
        )
        .end(body);
    const handler = handlers.shift();
    return handler ? handler(response, answer) : answer();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    entries,
    requests,
    files,
    next: (handler) => handlers.push(handler),
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
