import { setTimeout as sleep } from 'node:timers/promises';
import { kill, listProcesses, readProcess } from './processes.js';

/** A variable that descendants inherit even when they leave their process group. */
export const MARKER = 'FEATCARVE_RUN';

/** A process stuck in the kernel cannot be killed, and must not hold us for ever. */
const MAX_ROUNDS = 200;

/** Kills the processes whose marker starts with the given text or that are in a session, and sees them gone. */
export async function killLeftovers(marker: string, session?: number): Promise<void> {
  if (session) kill(-session);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const survivors = listProcesses().filter(
      (each) => each.session === session || readProcess(each.pid, 'environ').includes(`${MARKER}=${marker}`),
    );
    if (survivors.length === 0) return;
    for (const { pid } of survivors) kill(pid);
    await sleep(5);
  }
}
