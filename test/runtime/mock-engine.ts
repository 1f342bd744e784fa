import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './setup.js';

/** Answers `/info` with these fields and lists nothing. Other requests go to `rest`, or find nothing. */
export function engineOf(info: () => object, rest?: RequestListener): RequestListener {
  return (request, response) => {
    const path = request.url?.split('?')[0];
    if (path === '/info')
      response.end(JSON.stringify({ ID: 'a', ServerVersion: '1', OSType: 'linux', ...info() }));
    else if (path === '/containers/json') response.end('[]');
    else if (rest) rest(request, response);
    else response.writeHead(404).end('{}');
  };
}

/** Serves on a new socket until the test ends, and gives its address. */
export async function serveSocket(listener: RequestListener): Promise<string> {
  const path = join(scratchFolder(), 's');
  const server = createServer(listener).listen(path);
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `unix://${path}`;
}

/** Stores a context as `docker context create` does. */
export function writeContext(
  config: string,
  name: string,
  endpoint: object,
  tls: Record<string, Buffer> = {},
): void {
  const id = createHash('sha256').update(name).digest('hex');
  const [meta, keys] = [join(config, 'contexts', 'meta', id), join(config, 'contexts', 'tls', id, 'docker')];
  for (const folder of [meta, keys]) mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(meta, 'meta.json'),
    JSON.stringify({ Name: name, Metadata: {}, Endpoints: { docker: endpoint } }),
  );
  for (const [file, bytes] of Object.entries(tls)) writeFileSync(join(keys, file), bytes);
}
