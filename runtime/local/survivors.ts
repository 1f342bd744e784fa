import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** A variable that descendants inherit even when they leave their process group. */
export const MARKER = 'FEATCARVE_RUN';

/** A process stuck in the kernel cannot be killed, and must not hold us for ever. */
const MAX_ROUNDS = 200;

/** Kills the processes whose marker starts with the given text or that are in a session, and sees them gone. */
export async function endSurvivors(marker: string, session?: number): Promise<void> {
  if (session) kill(-session);
  if (process.platform !== 'linux') return;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const survivors = readdirSync('/proc').filter(
      (pid) => /^\d+$/.test(pid) && belongs(pid, marker, session),
    );
    if (survivors.length === 0) return;
    for (const pid of survivors) kill(Number(pid));
    await sleep(5);
  }
}

function belongs(pid: string, marker: string, session: number | undefined): boolean {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const [state, , , itsSession] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (state === 'Z') return false;
    return (
      Number(itsSession) === session || readFileSync(`/proc/${pid}/environ`).includes(`${MARKER}=${marker}`)
    );
  } catch {
    return false; // Gone, or another user's.
  }
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // Gone already.
  }
}
