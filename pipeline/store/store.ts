import { store } from '../../dataset/write/store.js';
import { changeDataset } from '../../dataset/write/writer.js';
import { countTests } from '../baseline/left-out.js';
import { type ExtractJob, pruningOf } from '../job/job.js';
import type { Done } from '../job/outcome.js';
import { summaryFor } from '../resume/unchanged.js';
import { carryRevisions } from '../revise/carry.js';
import type { Selection } from '../select/select.js';
import type { SteadyVerdicts } from '../verify/drop-flaky.js';
import type { Verdicts } from '../verify/waves.js';
import { admissionOf } from './admission.js';
import { leftAloneRecords, refusedRecords, verifiedRecord } from './candidates.js';
import { carryToVariants, type EarlyStore, repositoryOf, type VariantOutcome } from './early.js';
import { assembleTask } from './task.js';

export interface Findings {
  selection: Selection;
  first: SteadyVerdicts;
  second: Verdicts;
  variants: readonly VariantOutcome[];
  isInDoubt: boolean;
}

/** Writes a repository's tasks and candidates, in place of all that `early` wrote. */
export async function storeTasks(
  job: ExtractJob,
  early: EarlyStore,
  { selection, first, second, variants, isInDoubt }: Findings,
): Promise<Done> {
  const { analysis, repo, environment, signal, warn } = early.options;
  signal?.throwIfAborted();
  const built = [...first.verified, ...second.verified].map((verified) => ({
    files: assembleTask({ repo, environment: environment.settings }, verified),
    candidate: verified.candidate,
  }));
  const admit = built.length === 0 ? admissionOf(analysis, selection) : undefined;
  const candidates = [
    ...built.map(({ candidate, files }) => verifiedRecord(candidate, files.task)),
    ...refusedRecords([...selection.refused, ...first.refused], 1, admit),
    ...refusedRecords(second.refused, 2),
    ...variants.map(({ record }) => record),
    ...leftAloneRecords(analysis.graph.codebase),
  ];
  const tasks = built.map(({ files }) => files);
  const ids = [...tasks, ...variants.flatMap(({ made }) => made?.files ?? [])].map(({ task }) => task.id);
  if (isInDoubt)
    warn(
      'Some runs met a time limit, perhaps because the machine was busy. The same command tries those again.',
    );
  const extraction = {
    ...{ ...repositoryOf(early.options), baseline: first.record, candidates, tasks },
    // Without a summary, the next extraction tries again.
    summary: isInDoubt ? undefined : await summaryFor(job, ids),
    withdrawn: early.ids,
  };
  await changeDataset(job.settings.out, signal, async (dataset) => {
    const carried = await carryRevisions(dataset.dir, { ...analysis, tasks });
    const varied = await carryToVariants(dataset.dir, analysis.source, variants);
    await store(dataset, { ...extraction, tasks: [...carried.tasks, ...varied.tasks] }, pruningOf(job));
    for (const warning of [...carried.warnings, ...varied.warnings]) warn(warning);
  });
  return { status: 'done', commit: repo.commit, tasks: ids, candidates, tests: countTests(first.record) };
}
