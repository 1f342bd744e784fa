import { readdirSync, readFileSync } from 'node:fs';

export interface ProcessInfo {
  pid: number;
  parent: number;
  session: number;
}

/** The living processes of this machine. None where there is no `/proc`. */
export function listProcesses(): ProcessInfo[] {
  if (process.platform !== 'linux') return [];
  return readdirSync('/proc').flatMap((name) => {
    const stat = /^\d+$/.test(name) && readProcess(Number(name), 'stat');
    if (!stat) return [];
    const [state, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return state === 'Z' ? [] : { pid: Number(name), parent: Number(parent), session: Number(session) };
  });
}

/** Empty for a process that is gone, or another user's. */
export function readProcess(pid: number, file: 'stat' | 'status' | 'environ'): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

export function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // Gone already.
  }
}
