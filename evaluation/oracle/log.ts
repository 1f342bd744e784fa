import { mkdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import PQueue from 'p-queue';
import { UsageError } from '../../base/errors.js';
import { withLock } from '../../base/lock.js';
import { replaceFile } from '../../base/replace-file.js';
import { type Conversation, conversationSchema } from './conversation.js';

/** Where a conversation is kept. It is undefined until the first update. */
interface Log {
  read(): Promise<Conversation | undefined>;
  /** No other update comes between the reading and the writing. */
  update(change: (before: Conversation | undefined) => Promise<Conversation>): Promise<Conversation>;
}

export function memoryLog(): Log {
  let kept: Conversation | undefined;
  const queue = new PQueue({ concurrency: 1 });
  return {
    read: async () => kept,
    update: (change) =>
      queue.add(async () => {
        kept = await change(kept);
        return kept;
      }),
  };
}

export async function fileLog(name: string, signal: AbortSignal): Promise<Log> {
  const path = await locate(resolve(name));
  // The lock keeps other processes out, and the queue keeps this one's questions in order.
  const queue = new PQueue({ concurrency: 1 });
  return {
    read: () => readLog(path),
    update: (change) =>
      queue.add(() =>
        withLock(`oracle ${path}`, signal, async () => {
          const after = await change(await readLog(path));
          await replaceFile(path, `${JSON.stringify(after, null, 2)}\n`);
          return after;
        }),
      ),
  };
}

/** Follows links, so that every name of a log takes the same lock, and no link is replaced. */
async function locate(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  if (stats?.isFile()) return realpath(path);
  if (stats) throw new UsageError(`${path} is not a regular file. Give --log the name of one.`);
  await mkdir(dirname(path), { recursive: true }).catch(({ code }: NodeJS.ErrnoException) => {
    throw new UsageError(`Cannot make the folder of ${path} (${code}). Give --log another path.`);
  });
  return join(await realpath(dirname(path)), basename(path));
}

async function readLog(path: string): Promise<Conversation | undefined> {
  const text = await readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return '';
    throw error;
  });
  // An empty file, such as `mktemp` makes, starts a new log.
  if (text.trim() === '') return undefined;
  try {
    return conversationSchema.parse(JSON.parse(text));
  } catch {
    throw new UsageError(`${path} is not an oracle log that this version can read. Give --log a new file.`);
  }
}
