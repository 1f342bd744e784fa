import type { Analysis } from '../analyse/analysis.js';
import type { RepositoryRun } from '../environment/environment.js';
import type { Candidate } from '../select/candidate.js';
import { pickDistinct } from '../select/overlap.js';
import type { EarlyStore } from '../store/early.js';
import { VerifyProgress } from '../verify/progress.js';
import { type Verdicts, verifyInWaves } from '../verify/waves.js';
import { verifyStandalone } from './verify.js';

/** Tries each distinct feature at level 2, whether or not it could be cut out of its repository. */
export function verifyStandaloneTasks(
  { context, report }: RepositoryRun,
  analysis: Analysis,
  ranked: readonly Candidate[],
  { maxTasks, early }: { maxTasks: number; early: EarlyStore },
): Promise<Verdicts> {
  const features = maxTasks > 0 ? pickDistinct(ranked, [], Number.POSITIVE_INFINITY) : [];
  if (features.length > 0) report.stage('scratch');
  const progress = new VerifyProgress(report, 'scratch');
  const watched = { ...analysis, project: progress.watch(analysis.project) };
  return verifyInWaves(features, {
    maxTasks,
    verify: async (candidate) =>
      early.add({
        outcome: await context.inSlot(() => verifyStandalone(watched, candidate)),
        flaky: [],
      }),
    onCount: progress.onCount,
  });
}
