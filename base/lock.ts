import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cachePath } from './locations.js';
import { digest, isOrphaned, ownedName } from './owner.js';

const HEARTBEAT_MS = 5_000;
/** A holder that cannot be checked, such as one on another machine, is taken for dead after this long. */
const SILENCE_MS = 120_000;

/** Each process that wants the lock writes a file in `folder`, with a name that starts with `prefix`. */
export interface Lock {
  folder: string;
  prefix: string;
}

/** Runs work while no other caller or process with this cache holds the key. */
export function withLock<T>(
  key: string,
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  return holding({ folder: cachePath('locks'), prefix: `${digest(key)}.` }, signal, work);
}

/**
 * Runs work under a lock. Each process writes its own file, and holds the lock if it then sees no other.
 * Unlike taking over a single lock file, that has no race when a holder was killed.
 */
export async function holding<T>(
  { folder, prefix }: Lock,
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  const name = prefix + ownedName();
  const file = join(folder, name);
  await mkdir(folder, { recursive: true });
  const heartbeat = setInterval(() => writeFile(file, '.', { flag: 'r+' }).catch(() => {}), HEARTBEAT_MS);
  try {
    for (;;) {
      await writeFile(file, '');
      // The file system's clock, on which the machines that share it agree.
      const { mtimeMs: now } = await stat(file);
      const others = (await readdir(folder)).filter((other) => other.startsWith(prefix) && other !== name);
      const live = await Promise.all(
        others.map((other) => isLive(join(folder, other), other.slice(prefix.length), now)),
      );
      if (!live.includes(true)) return await work();
      await rm(file, { force: true });
      await sleep(50 + Math.random() * 200, undefined, { signal });
    }
  } finally {
    clearInterval(heartbeat);
    await rm(file, { force: true });
  }
}

async function isLive(file: string, owner: string, now: number): Promise<boolean> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats) return false;
  // A silent holder may only be busy, so its file stays, and counts again once it is renewed.
  if (!isOrphaned(owner)) return now - stats.mtimeMs < SILENCE_MS;
  await rm(file, { force: true });
  return false;
}
