import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';
import { FeatcarveError } from '../../errors.js';
import { allEnded, jobsOf } from '../context.js';
import type { RunOptions } from '../options.js';
import { Slots } from '../slots.js';
import type { Order, Timed } from './order.js';
import { supervise } from './supervise.js';

/** Carries out orders on this machine. */
export function extractHere(orders: readonly Order[], options: RunOptions): Promise<Timed[]> {
  const jobs = jobsOf(options);
  const slots = new Slots(jobs);
  // One more than can work at once, so that the next is ready when one ends.
  const inFlight = new PQueue({ concurrency: jobs + 1 });
  const hopeless = new AbortController();
  const signal = AbortSignal.any([hopeless.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);

  const carryOut = async (order: Order): Promise<Timed> => {
    const timed = await supervise(order, slots.join(), { ...options, signal });
    const { outcome } = timed;
    if (outcome.status === 'failed' && outcome.blame === 'runtime')
      hopeless.abort(new FeatcarveError(outcome.error));
    signal.throwIfAborted();
    return timed;
  };
  return allEnded(orders.map((order) => inFlight.add(() => carryOut(order))));
}
