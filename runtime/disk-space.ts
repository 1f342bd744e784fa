import { statfs } from 'node:fs/promises';
import { FeatcarveError } from '../errors.js';
import type { CommandResult, Sandbox } from './runtime.js';

// A test that fails for want of space says nothing about the code, so its result must never be used.

const LEAST_FREE_BYTES = 4 * 2 ** 20;

export async function checkFreeSpace(folder: string): Promise<void> {
  const { bavail, bsize, blocks } = await statfs(folder);
  // Some network file systems report no size at all.
  if (blocks > 0 && bavail * bsize < LEAST_FREE_BYTES) throw diskFull(`The disk of ${folder}`);
}

/** For a disk that we cannot ask: a command's complaint is believed if we cannot write either. */
export async function checkComplaint({ output }: CommandResult, write: Sandbox['write']): Promise<void> {
  if (!output.includes('No space left on device')) return;
  const trial = new Map([['.space', { bytes: Buffer.alloc(LEAST_FREE_BYTES), mode: 'file' as const }]]);
  await write(trial).catch(() => Promise.reject(diskFull("The Docker engine's disk")));
}

function diskFull(disk: string): FeatcarveError {
  return new FeatcarveError(
    `${disk} is full. Free some space and run the command again; it goes on where it stopped.`,
  );
}
