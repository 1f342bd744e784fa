import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { DIALECTS, type Move } from './dialects.js';

export interface Line {
  run: string;
  /** `run` is then for the `ask` tool of an episode. */
  isQuestion?: boolean;
  /** What the agent must report back for the script to go on. */
  expect: RegExp;
}

const toolsSchema = z.array(z.object({ function: z.object({ name: z.string() }).optional() })).catch([]);

/** Serves a model on loopback that runs the script's commands, for whoever has the key. */
export async function withScriptedModel<T>(
  script: readonly Line[],
  key: string,
  work: (url: string) => Promise<T>,
): Promise<T> {
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    const dialect = DIALECTS.find(({ path }) => path.test(request.url?.split('?')[0] ?? ''));
    if (!dialect || !body) return void response.writeHead(404).end();
    if (!request.rawHeaders.some((value) => value.endsWith(key))) return void response.writeHead(401).end();
    const asked = JSON.parse(body);
    const tools = toolsSchema.parse(asked.tools).flatMap((tool) => tool.function?.name ?? []);
    const move = nextMove(script, body.match(dialect.result)?.length ?? 0, body);
    const reply = dialect.reply(move, tools, asked.stream === true);
    response.writeHead(200, { 'content-type': reply.type }).end(reply.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await work(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  } finally {
    server.close().closeAllConnections();
  }
}

function nextMove(script: readonly Line[], done: number, conversation: string): Move {
  const failed = script.slice(0, done).find(({ expect }) => !expect.test(conversation));
  if (failed) return { say: `No output matched ${failed.expect}.\nFINISHED: no` };
  const line = script[done];
  return line ?? { say: 'The feature is built.\nFINISHED: yes' };
}
