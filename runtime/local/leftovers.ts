import { setTimeout as sleep } from 'node:timers/promises';
import { kill, listProcesses, readProcess } from './processes.js';

/** A variable that descendants inherit even when they leave their process group. */
export const MARKER = 'FEATCARVE_RUN';

/** A process stuck in the kernel cannot be killed, and must not hold us for ever. */
const MAX_ROUNDS = 200;

/** Kills the processes of a session, and those whose marker starts so. Returns once they are gone. */
export async function killLeftovers(marker: string, session?: number): Promise<void> {
  if (session) kill(-session);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const leftovers = listProcesses().filter(
      (each) => each.session === session || readProcess(each.pid, 'environ').includes(`${MARKER}=${marker}`),
    );
    if (leftovers.length === 0) return;
    for (const { pid } of leftovers) kill(pid);
    await sleep(5);
  }
}
