import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';
import { allEnded, jobsOf, settleOptions } from '../execution/context.js';
import type { RunOptions } from '../execution/options.js';
import { Slots } from '../execution/slots.js';
import type { ExtractJob, TimedOutcome } from './job.js';
import { supervise } from './supervise.js';

/** Carries out orders on this machine. */
export async function extractLocally(
  orders: readonly ExtractJob[],
  given: RunOptions,
): Promise<Map<ExtractJob, TimedOutcome>> {
  if (orders.length === 0) return new Map();
  // A signal of our own, since every repository in flight listens to it.
  const signal = AbortSignal.any(given.signal ? [given.signal] : []);
  setMaxListeners(0, signal);
  const options = { ...(await settleOptions(given)), signal };
  const slots = new Slots(jobsOf(options));
  // One more than can work at once, so that the next is ready when one ends.
  const inFlight = new PQueue({ concurrency: jobsOf(options) + 1 });
  const carryOut = async (order: ExtractJob): Promise<[ExtractJob, TimedOutcome]> => [
    order,
    await supervise(order, slots.join(), options),
  ];
  return new Map(await allEnded(orders.map((order) => inFlight.add(() => carryOut(order)))));
}
