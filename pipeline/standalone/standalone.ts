import { LANGUAGES } from '../../extractors/registry.js';
import type { Analysis } from '../analyse/analysis.js';
import type { RepositoryRun } from '../job/run.js';
import type { Candidate } from '../select/candidate.js';
import { pickDistinct } from '../select/overlap.js';
import { type Quota, verifyAll } from '../verify/verify-all.js';
import type { Verdicts } from '../verify/waves.js';
import { verifyStandalone } from './verify.js';

/** Tries each distinct feature at level 2, whether or not it could be cut out of its repository. */
export function verifyLevelTwo(
  run: RepositoryRun,
  analysis: Analysis,
  ranked: readonly Candidate[],
  quota: Quota,
): Promise<Verdicts> {
  const { levels } = run.settings;
  const { standalone, language } = analysis.project;
  if (!standalone && levels.includes(2)) {
    const tell = levels.includes(1) ? run.report.note : run.report.warn;
    tell(`featcarve has no level 2 for ${LANGUAGES[language].title} yet, so it makes no such tasks here`);
  }
  const isWanted = standalone !== undefined && levels.includes(2) && quota.maxTasks > 0;
  const candidates = isWanted ? pickDistinct(ranked, [], Number.POSITIVE_INFINITY) : [];
  if (candidates.length > 0) run.report.stage('scratch');
  return verifyAll(run, analysis, {
    ...quota,
    stage: 'scratch',
    candidates,
    verify: async (...inputs) => ({ outcome: await verifyStandalone(...inputs), flaky: [] }),
  });
}
