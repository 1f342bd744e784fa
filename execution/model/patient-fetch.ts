import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { buffer } from 'node:stream/consumers';

/** Node's `fetch` gives up on a server that is silent for this long, whatever its signal says. */
export const FETCH_LIMIT_SECONDS = 300;

const KEEP_ALIVE_MS = 30_000;

/** Posts a text, and waits for the reply until the signal aborts. */
export async function patientFetch(url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const target = new URL(String(url));
  const call = (target.protocol === 'https:' ? httpsRequest : httpRequest)(target, {
    method: init.method,
    headers: Object.fromEntries(new Headers(init.headers)),
    signal: init.signal ?? undefined,
  });
  // Routers forget a connection that stays silent.
  call.setSocketKeepAlive(true, KEEP_ALIVE_MS);
  // An error after the headers also ends the body, and is thrown from there.
  call.on('error', () => {}).end(init.body);
  const [reply] = (await once(call, 'response')) as [IncomingMessage];
  const body = await buffer(reply);
  const headers = Object.entries(reply.headers).map(([name, value]): [string, string] => [
    name,
    String(value),
  ]);
  return new Response(body.length > 0 ? body : null, { status: reply.statusCode, headers });
}
