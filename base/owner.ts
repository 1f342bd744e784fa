import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { sha256 } from './fingerprint.js';

/** A short hash, for the names of locks, images and folders. */
export function digest(...parts: readonly string[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 24);
}

/** A process id means something only on one machine, and in one namespace of it. */
const NAMESPACE = existsSync('/proc/self/ns/pid') ? readlinkSync('/proc/self/ns/pid') : '';
const MACHINE = digest(hostname(), NAMESPACE).slice(0, 8);

const OWNED_NAME = /^([0-9a-f]{8})-(\d+)-[0-9a-f]{8}$/;

/** A unique name that tells which process made a thing, so that a later run can tidy up after a killed one. */
export function ownedName(): string {
  return `${MACHINE}-${process.pid}-${randomBytes(4).toString('hex')}`;
}

export function isOwnedName(name: string): boolean {
  return OWNED_NAME.test(name);
}

/** True only when the maker is known to be gone. */
export function isOrphaned(name: string): boolean {
  const [, machine, pid] = OWNED_NAME.exec(name) ?? [];
  if (machine !== MACHINE) return false;
  try {
    process.kill(Number(pid), 0);
    return isZombie(Number(pid));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** In a container without an init, nobody collects a killed process. */
function isZombie(pid: number): boolean {
  return /\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, 'latin1'));
}
