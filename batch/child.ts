// The process in which one repository is extracted. `supervise.ts` starts it.

import { MachineError } from '../base/errors.js';
import { withContext } from '../execution/context.js';
import type { Progress } from '../execution/options.js';
import type { InSlot } from '../execution/slots.js';
import { extractRepository } from '../pipeline/extract-repository.js';
import { failure, type JobOutcome } from '../pipeline/job/outcome.js';
import type { FromChild, ToChild } from './messages.js';

const HEARTBEAT_MS = 10_000;

const stopping = new AbortController();
const waiting = new Map<number, () => void>();
let slotsAsked = 0;

function send(message: FromChild, then: () => void = () => {}): void {
  // Without a callback, sending to a parent that has ended would be an error.
  process.send?.(message, then);
}

const inSlot: InSlot = async (work, isUrgent = false) => {
  stopping.signal.throwIfAborted();
  const slot = slotsAsked++;
  await new Promise<void>((resolve) => {
    waiting.set(slot, resolve);
    send({ type: 'ask', slot, isUrgent });
  });
  waiting.delete(slot);
  try {
    return await work();
  } finally {
    send({ type: 'release', slot });
  }
};

function stop(): void {
  stopping.abort(new MachineError('Its process was told to stop.'));
  for (const wake of waiting.values()) wake();
}

function runJob({ job, runtime }: Extract<ToChild, { type: 'start' }>): Promise<JobOutcome> {
  const onProgress = (progress: Progress): void => send({ type: 'progress', progress });
  const options = { runtime, baseImage: job.settings.baseImage, signal: stopping.signal, onProgress };
  const onKept = (tasks: number): void => send({ type: 'kept', tasks });
  return withContext(options, (context) => extractRepository(context, job, onKept), inSlot).catch(failure);
}

// `disconnect` comes however the batch ends, so that even its `kill -9` leaves nothing running.
for (const event of ['disconnect', 'SIGINT', 'SIGTERM', 'SIGHUP']) process.on(event, stop);
setInterval(() => send({ type: 'heartbeat' }), HEARTBEAT_MS).unref();
process.on('message', async (command: ToChild) => {
  if (command.type === 'grant') waiting.get(command.slot)?.();
  else send({ type: 'outcome', outcome: await runJob(command) }, () => process.exit());
});
