import { freemem, totalmem } from 'node:os';
import { closure, groupBy, sum } from '../../base/collections.js';
import { memoryLimit } from '../memory-limit.js';
import { kill, listProcesses, readProcess } from './processes.js';

const CHECK_MS = 200;

/**
 * Kills the largest process of a command that outgrows its limit, as the kernel does in a container. A limit
 * on address space would refuse programs that reserve much and use little. Gives a function that stops watching.
 */
export function watchMemory(root: number): () => void {
  const limit =
    memoryLimit() ?? Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / 2;
  const timer = setInterval(() => {
    // Most of the time this spares us reading every process.
    if (totalmem() - freemem() < limit) return;
    const children = groupBy(listProcesses(), ({ parent }) => parent);
    const family = closure([root], (parent) => (children.get(parent) ?? []).map(({ pid }) => pid));
    const sizes = [...family].map((pid) => ({ pid, bytes: residentBytes(pid) }));
    const [largest] = sizes.sort((a, b) => b.bytes - a.bytes);
    if (largest && sum(sizes.map(({ bytes }) => bytes)) > limit) kill(largest.pid);
  }, CHECK_MS);
  return () => clearInterval(timer);
}

function residentBytes(pid: number): number {
  return 1024 * Number(/^RssAnon:\s*(\d+)/m.exec(readProcess(pid, 'status'))?.[1] ?? 0);
}
