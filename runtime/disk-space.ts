import { statfs } from 'node:fs/promises';
import { MachineError } from '../base/errors.js';
import type { CommandResult, Sandbox } from './runtime.js';

// A test that fails for want of space says nothing about the code, so its result must never be used.

const LEAST_FREE_BYTES = 4 * 2 ** 20;

/** A command that found the disk full may have freed some of it since, and so may its neighbours. */
const SUSPECT_FREE_BYTES = 2 ** 30;

export async function checkFreeSpace(folder: string, result: CommandResult): Promise<void> {
  const least = complains(result) ? SUSPECT_FREE_BYTES : LEAST_FREE_BYTES;
  const { bavail, bsize, blocks } = await statfs(folder);
  // Some network file systems report no size at all.
  if (blocks > 0 && bavail * bsize < least) throw diskFull(`The disk of ${folder}`);
}

/** For a disk that we cannot ask: a command's complaint is believed if we cannot write either. */
export async function checkComplaint(result: CommandResult, write: Sandbox['write']): Promise<void> {
  if (!complains(result)) return;
  const trial = new Map([['.space', { bytes: Buffer.alloc(LEAST_FREE_BYTES), mode: 'file' as const }]]);
  await write(trial).catch(() => Promise.reject(diskFull("The Docker engine's disk")));
}

function complains({ output }: CommandResult): boolean {
  return /No space left on device|Disk quota exceeded/.test(output);
}

function diskFull(disk: string): MachineError {
  return new MachineError(
    `${disk} is full. Free some space and run the command again; it goes on where it stopped.`,
  );
}
