import { statfs } from 'node:fs/promises';
import { MachineError } from '../base/errors.js';
import type { CommandResult, Sandbox } from './runtime.js';

// A test that fails for want of space says nothing about the code, so its result must never be used.

const LEAST_FREE_BYTES = 4 * 2 ** 20;

/** A higher bar where a command reported a full disk, since it or another may have freed space afterwards. */
const SUSPECT_FREE_BYTES = 2 ** 30;

export async function checkFreeSpace(folder: string, result: CommandResult): Promise<void> {
  const { bavail, bsize, blocks } = await statfs(folder);
  // Some network file systems report no size at all.
  if (blocks > 0) requireSpace(`The disk of ${folder}`, bavail * bsize, result);
}

export function requireSpace(disk: string, freeBytes: number, result: CommandResult): void {
  if (freeBytes < (reportsFullDisk(result) ? SUSPECT_FREE_BYTES : LEAST_FREE_BYTES)) throw diskFull(disk);
}

/** For a disk whose free space we cannot read: where a command reports it full, a trial write decides. */
export async function checkByWriting(result: CommandResult, write: Sandbox['write']): Promise<void> {
  if (!reportsFullDisk(result)) return;
  const trial = new Map([['.space', { bytes: Buffer.alloc(LEAST_FREE_BYTES), mode: 'file' as const }]]);
  await write(trial).catch(() => Promise.reject(diskFull("The Docker engine's disk")));
}

function reportsFullDisk({ output }: CommandResult): boolean {
  return /No space left on device|Disk quota exceeded/.test(output);
}

function diskFull(disk: string): MachineError {
  return new MachineError(
    `${disk} is full. Free some space and run the command again; it goes on where it stopped.`,
  );
}
