import type { CandidateRecord } from '../../dataset/schema/repository.js';
import { allEnded } from '../../execution/context.js';
import { languageOf } from '../../extractors/registry.js';
import type { RepositoryRun } from '../job/run.js';
import { proposedRecord, verifiedRecord } from '../store/candidates.js';
import type { EarlyStore, VariantOutcome } from '../store/early.js';
import { assembleTask } from '../store/task.js';
import type { SteadyVerdicts } from '../verify/drop-flaky.js';
import { VerifyProgress } from '../verify/progress.js';
import type { Verified } from '../verify/run-gates.js';
import { type DisguisedProject, openDisguised } from './disguised-project.js';
import type { NoVariant } from './refusal.js';
import { assembleVariant } from './task.js';
import { verifyVariant } from './verify.js';

/** Tries `--variants` variants of each level-1 task, and stores each as soon as it is verified. */
export async function makeVariants(
  run: RepositoryRun,
  early: EarlyStore,
  first: SteadyVerdicts,
): Promise<VariantOutcome[]> {
  const { context, settings, report } = run;
  const { analysis, repo, environment } = early.options;
  if (settings.variants === 0 || first.verified.length === 0) return [];
  const language = languageOf(environment);
  const rewriter = await language.loadRewriter?.();
  if (!rewriter) {
    report.warn(
      `featcarve cannot rewrite ${language.title}, so --variants gives no variants of this repository.`,
    );
    return [];
  }

  report.stage('variants');
  const progress = new VerifyProgress(report, 'variants');
  const parent = { ...analysis, project: progress.watch(analysis.project) };
  const taken = rewriter.namesIn(analysis.source);
  const stable = analysis.baseline.stable.filter((test) => !first.flaky.has(test));
  const total = settings.variants * first.verified.length;
  let done = 0;

  const vary = async (
    original: Verified,
    disguised: DisguisedProject | NoVariant,
    seed: number,
  ): Promise<VariantOutcome> => {
    const { task } = assembleTask({ repo, environment: environment.settings }, original);
    const variant =
      disguised.status === 'refused'
        ? disguised
        : await context.inSlot(() =>
            verifyVariant(
              parent,
              original,
              { ...disguised, project: progress.watch(disguised.project) },
              { rewriter, taken, seed },
            ),
          );
    progress.onCount(++done, total);
    if (variant.status === 'refused') {
      const { reason, detail } = variant;
      const record: CandidateRecord = {
        ...proposedRecord(original.candidate),
        verdict: 'refused',
        reason,
        detail,
      };
      return { record: { ...record, variant_of: task.id } };
    }
    const files = await assembleVariant(task, analysis.source, variant);
    const record = { ...verifiedRecord(original.candidate, files.task), variant_of: task.id };
    const outcome = { record, made: { files, project: variant.disguised.project } };
    await early.addVariant(outcome, first.record);
    return outcome;
  };

  progress.onCount(done, total);
  const outcomes: VariantOutcome[] = [];
  for (let seed = settings.seed; seed < settings.seed + settings.variants; seed++) {
    const disguised = await context.inSlot(
      () => openDisguised(run, analysis, { repo, environment, stable }, seed),
      true,
    );
    outcomes.push(...(await allEnded(first.verified.map((original) => vary(original, disguised, seed)))));
  }
  return outcomes;
}
