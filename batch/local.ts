import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';
import { allEnded, jobsOf, resolveRuntime } from '../execution/context.js';
import type { RunOptions } from '../execution/options.js';
import { Slots } from '../execution/slots.js';
import type { ExtractJob } from '../pipeline/job/job.js';
import type { TimedOutcome } from '../pipeline/job/outcome.js';
import { supervise } from './supervise.js';

/** Runs jobs on this machine. */
export async function extractLocally(
  jobs: readonly ExtractJob[],
  given: RunOptions,
): Promise<Map<ExtractJob, TimedOutcome>> {
  if (jobs.length === 0) return new Map();
  // A signal of our own, since every repository in flight listens to it.
  const signal = AbortSignal.any(given.signal ? [given.signal] : []);
  setMaxListeners(0, signal);
  const options = { ...(await resolveRuntime(given)), signal };
  const slots = new Slots(jobsOf(options));
  // One more than can work at once, so that the next is ready when one ends.
  const inFlight = new PQueue({ concurrency: jobsOf(options) + 1 });
  const run = async (job: ExtractJob) => [job, await supervise(job, slots.join(), options)] as const;
  return new Map(await allEnded(jobs.map((job) => inFlight.add(() => run(job)))));
}
