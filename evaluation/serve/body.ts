import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import { raceTimeout } from '../../runtime/race-timeout.js';
import { Refusal } from './refusal.js';

const DISCARD_MS = 3000;

/** Whatever the content type says, since `curl -d` and many clients name a wrong one. `hold` may refuse each part. */
export async function readJson(
  request: IncomingMessage,
  maxMb: number,
  hold: (bytes: number) => void,
): Promise<unknown> {
  function checkSize(bytes: number): void {
    if (bytes > maxMb * 2 ** 20)
      throw new Refusal('too-large', `The body is larger than ${maxMb} MB, which --max-body-mb sets.`);
  }
  checkSize(Number(request.headers['content-length']));
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    // The connection must last, to carry a refusal.
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      bytes += chunk.length;
      checkSize(bytes);
      hold(chunk.length);
      chunks.push(chunk);
    }
    // Strictly, or a patch in another encoding would be graded with its bytes replaced.
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal('bad-request', `The body is not JSON in UTF-8 (${(error as Error).message}).`);
  }
}

/** Many clients read no answer until they have sent everything. False if the body did not end in time. */
export async function discardRest(request: IncomingMessage): Promise<boolean> {
  if (request.complete) return true;
  const ended = finished(request.resume()).catch(() => {});
  return (await raceTimeout(ended, DISCARD_MS)) !== 'timed-out';
}
