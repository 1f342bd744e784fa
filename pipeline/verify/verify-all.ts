import type { Stage } from '../../execution/options.js';
import type { Analysis } from '../analyse/analysis.js';
import type { RepositoryRun } from '../job/run.js';
import type { Candidate } from '../select/candidate.js';
import { dropFlaky, type SteadyVerdicts } from './drop-flaky.js';
import { VerifyProgress } from './progress.js';
import { type Verdict, verifyCandidate } from './verify.js';
import { type Verdicts, verifyInWaves } from './waves.js';

/** How many tasks are wanted, and who hears of each verdict as soon as it is known. */
export interface Quota {
  maxTasks: number;
  onVerdict(verdict: Verdict): Promise<void>;
}

interface Level extends Quota {
  stage: Stage;
  candidates: readonly Candidate[];
  verify(analysis: Analysis, candidate: Candidate): Promise<Verdict>;
}

/** Cuts each candidate out of the repository, and runs the gates on what is left. */
export async function verifyLevelOne(
  run: RepositoryRun,
  analysis: Analysis,
  ranked: readonly Candidate[],
  quota: Quota,
): Promise<SteadyVerdicts> {
  const { levels, minTests } = run.settings;
  run.report.stage('verify');
  const candidates = levels.includes(1) ? ranked : [];
  const verdicts = await verifyAll(run, analysis, {
    ...quota,
    stage: 'verify',
    candidates,
    verify: verifyCandidate,
  });
  return dropFlaky(verdicts, analysis.baseline, minTests);
}

/** Gives each candidate a slot, and reports progress. */
export function verifyAll(
  { context, report }: RepositoryRun,
  analysis: Analysis,
  level: Level,
): Promise<Verdicts> {
  const progress = new VerifyProgress(report, level.stage);
  const watched = { ...analysis, project: progress.watch(analysis.project) };
  return verifyInWaves(level.candidates, {
    maxTasks: level.maxTasks,
    onCount: progress.onCount,
    inSlot: context.inSlot,
    verify: (candidate) => level.verify(watched, candidate),
    onVerdict: level.onVerdict,
  });
}
