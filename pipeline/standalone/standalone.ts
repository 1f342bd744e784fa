import type { Site } from '../analyse/analysis.js';
import type { Job } from '../environment/environment.js';
import type { Candidate } from '../select/candidate.js';
import { pickDistinct } from '../select/overlap.js';
import type { EarlyStore } from '../store/early.js';
import { Tally } from '../verify/progress.js';
import { type Harvest, verifyInWaves } from '../verify/waves.js';
import { verifyFromScratch } from './verify.js';

/** Tries each distinct feature at level 2, whether or not it could be cut out of its repository. */
export function harvestFromScratch(
  { context, report }: Job,
  site: Site,
  ranked: readonly Candidate[],
  { maxTasks, early }: { maxTasks: number; early: EarlyStore },
): Promise<Harvest> {
  const features = maxTasks > 0 ? pickDistinct(ranked, [], Number.POSITIVE_INFINITY) : [];
  if (features.length > 0) report.stage('scratch');
  const tally = new Tally(report, 'scratch');
  const watched = { ...site, project: tally.watch(site.project) };
  return verifyInWaves(features, {
    maxTasks,
    verify: async (candidate) =>
      early.add({
        outcome: await context.inSlot(() => verifyFromScratch(watched, candidate)),
        flaky: [],
      }),
    onCount: tally.onCount,
  });
}
