import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { UsageError } from '../../base/errors.js';
import { discardRest, readJson } from './body.js';
import type { ServeSettings } from './options.js';
import { busy, Refusal } from './refusal.js';

/** For sending a request, not for its answer. A stalled upload holds a place in the queue. */
const UPLOAD_MS = 120_000;
/** Longer than clients keep a connection, so that none sends a request on one that we are closing. */
const KEEP_ALIVE_MS = 120_000;
/** How long the last answers may take to leave. */
const FAREWELL_MS = 2000;
/** The bodies of all open requests may together be as large as this many of the largest. */
const HELD_BODIES = 32;

/** What a handler gets beside the request's head. */
export interface Exchange {
  /** Aborts with a `Refusal` when the client goes away, or the server stops. */
  signal: AbortSignal;
  body(): Promise<unknown>;
}

type Handler = (request: Request, exchange: Exchange) => Response | Promise<Response>;

export interface Listener {
  url: string;
  /** Aborts every request, and ends once each has been answered or cut off. */
  close(): Promise<void>;
}

export async function listen(
  handle: Handler,
  address: string,
  { port, maxBodyMb }: ServeSettings,
): Promise<Listener> {
  const requests = new Set<AbortController>();
  let stopping: Refusal | undefined;
  let held = 0;
  const listener = getRequestListener(
    async (request, bindings) => {
      const { incoming, outgoing } = bindings as HttpBindings;
      const controller = new AbortController();
      requests.add(controller);
      outgoing.once('close', () => {
        if (requests.has(controller)) controller.abort(new Refusal('bad-request', 'The client went away.'));
      });
      if (stopping) controller.abort(stopping);
      let own = 0;
      function hold(bytes: number): void {
        [own, held] = [own + bytes, held + bytes];
        if (held > HELD_BODIES * maxBodyMb * 2 ** 20)
          throw busy('Too many large requests are open. Try again.');
      }
      try {
        return await handle(request, {
          signal: controller.signal,
          body: () => readJson(incoming, maxBodyMb, hold),
        });
      } finally {
        held -= own;
        requests.delete(controller);
        if (stopping || !(await discardRest(incoming))) outgoing.setHeader('connection', 'close');
      }
    },
    {
      // Otherwise it replaces `Request` and `Response` for the whole process.
      overrideGlobalObjects: false,
      autoCleanupIncoming: false,
      errorHandler: () =>
        new Refusal('bad-request', 'The address or the Host header is malformed.').toResponse(),
    },
  );
  const server = createServer({ requestTimeout: UPLOAD_MS, keepAliveTimeout: KEEP_ALIVE_MS }, listener);
  await once(server.listen(port, address), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    throw new UsageError(
      code === 'EADDRINUSE'
        ? `Port ${port} is in use. Give --port another, or 0 for a free one.`
        : `Cannot listen on port ${port} of ${address} (${code}). Check --host and --port.`,
    );
  });

  const bound = server.address() as AddressInfo;
  return {
    url: `http://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}`,
    async close() {
      stopping = new Refusal('stopping', 'The server is stopping, and gave up this request.');
      for (const request of requests) request.abort(stopping);
      const timer = setTimeout(() => server.closeAllConnections(), FAREWELL_MS);
      await once(server.close(), 'close');
      clearTimeout(timer);
    },
  };
}
