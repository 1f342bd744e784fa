import { fingerprint } from '../base/fingerprint.js';
import { countTests, type Done, type ExtractJob, pruningOf } from '../batch/job.js';
import { store } from '../dataset/write/store.js';
import { changeDataset } from '../dataset/write/writer.js';
import { remembering } from '../execution/remembered.js';
import { analyse } from './analyse/analyse.js';
import type { Analysis } from './analyse/analysis.js';
import { explainSuiteFailure, warnOfLostTests } from './baseline/explain.js';
import { SuiteError } from './baseline/suite-error.js';
import {
  chooseEnvironment,
  folderOf,
  openProject,
  pinSource,
  type RepositoryRun,
  storedEnvironment,
  storedSource,
} from './environment/environment.js';
import { settingsOf } from './job/settings.js';
import { findUnchanged, receiptFor } from './resume/unchanged.js';
import type { Candidate } from './select/candidate.js';
import { pickDistinct } from './select/overlap.js';
import { findRequested } from './select/requested.js';
import { type Selection, selectCandidates } from './select/select.js';
import { verifyStandaloneTasks } from './standalone/standalone.js';
import { findAdmission } from './store/admission.js';
import { leftAloneRecords, proposedRecord, refusedRecords, verifiedRecord } from './store/candidates.js';
import { EarlyStore } from './store/early.js';
import { assembleTask } from './store/task.js';
import { dropFlaky } from './verify/drop-flaky.js';
import { VerifyProgress } from './verify/progress.js';
import { verifyCandidate } from './verify/verify.js';
import { passOver, verifyInWaves } from './verify/waves.js';

/** The stages for one repository, in order. `onKept` hears how many tasks a stop would now leave stored. */
export async function extractRepository(
  job: RepositoryRun,
  order: ExtractJob,
  onKept: (tasks: number) => void,
): Promise<Done> {
  const { context, report, target } = job;
  const settings = settingsOf({ ...order.instructions, timeout: context.options.timeout });
  const { levels, maxTasks, out, update } = settings;
  const source = order.keep === null ? await pinSource(job) : await storedSource(job, out, order.keep);
  const requested = settings.feature === undefined ? undefined : findRequested(settings.feature, source.tree);

  const dir = folderOf(target, source);
  const stored = await storedEnvironment(out, dir);
  const environment = await context.inSlot(
    () => chooseEnvironment(job, source, update ? undefined : stored),
    true,
  );
  const earlier = fingerprint(stored) === fingerprint(environment) && (await findUnchanged(order, dir));
  if (earlier) return earlier;
  const project = await context.inSlot(() => openProject(job, source, environment), true);
  const analysis = await analyse(job, remembering(project, settings.force), source.tree, settings).catch(
    async (error: unknown) => {
      throw error instanceof SuiteError ? await explainSuiteFailure(job, environment, source, error) : error;
    },
  );
  await warnOfLostTests(job, environment, source, analysis.baseline);

  report.stage('select');
  const tests = settings.tests ?? target.overrides.tests;
  const selection = await context.inSlot(
    async () => selectCandidates(analysis.graph, analysis.subjects, { ...settings, tests, requested }),
    true,
  );
  if (settings.dryRun) return { status: 'done', commit: source.commit, ...preview(analysis, selection) };

  report.stage('verify');
  const { name, url, commit, license } = source;
  const repo = { name, url, commit, license, dir };
  const early = new EarlyStore({ analysis, repo, environment, signal: context.options.signal, onKept });
  const progress = new VerifyProgress(report, 'verify');
  const watched = { ...analysis, project: progress.watch(analysis.project) };
  const verdicts = await verifyInWaves(levels.includes(1) ? selection.ranked : [], {
    maxTasks,
    verify: async (candidate) => early.add(await context.inSlot(() => verifyCandidate(watched, candidate))),
    onCount: progress.onCount,
  });
  const { record: baseline, ...first } = dropFlaky(verdicts, analysis.baseline, settings.minTests);
  const second = await verifyStandaloneTasks(job, analysis, levels.includes(2) ? selection.ranked : [], {
    maxTasks: maxTasks - first.verified.length,
    early,
  });

  context.options.signal?.throwIfAborted();
  report.stage('store');
  const origin = { repo, environment: environment.settings, baseline };
  const built = [...first.verified, ...second.verified].map((each) => ({
    files: assembleTask(origin, each),
    candidate: each.candidate,
  }));
  const candidates = [
    ...built.map(({ candidate, files }) => verifiedRecord(candidate, files.task)),
    ...refusedRecords(
      [...selection.refused, ...first.refused],
      1,
      built.length === 0 ? admit(analysis, selection) : undefined,
    ),
    ...refusedRecords(second.refused, 2),
    ...leftAloneRecords(analysis.graph.codebase),
  ];
  const tasks = built.map(({ files }) => files);
  const receipt = await receiptFor(
    order,
    tasks.map(({ task }) => task.id),
  );
  const extraction = {
    repo,
    source: source.tree,
    environment,
    baseline,
    candidates,
    tasks,
    receipt,
    withdrawn: early.ids,
  };
  await changeDataset(out, context.options.signal, (dataset) => store(dataset, extraction, pruningOf(order)));
  return { status: 'done', commit, tasks: receipt.tasks, candidates, tests: countTests(baseline) };
}

/** For a repository without a task. No option lifts the refusal of a gate. */
function admit(analysis: Analysis, { refused }: Selection): (candidate: Candidate) => string[] | undefined {
  const screenedOut = new Set(refused.map(({ candidate }) => candidate));
  return (candidate) => (screenedOut.has(candidate) ? findAdmission(analysis, candidate) : undefined);
}

/** What the first wave would verify. */
function preview(analysis: Analysis, selection: Selection): Omit<Done, 'status' | 'commit'> {
  const { graph, baseline, settings } = analysis;
  const { ranked, refused } = selection;
  const picked = pickDistinct(ranked, [], settings.maxTasks);
  const others = passOver(
    ranked.filter((candidate) => !picked.includes(candidate)),
    picked,
  );
  return {
    tasks: [],
    candidates: [
      ...picked.map(proposedRecord),
      ...refusedRecords(
        [...refused, ...others],
        1,
        picked.length === 0 ? admit(analysis, selection) : undefined,
      ),
      ...leftAloneRecords(graph.codebase),
    ],
    tests: countTests(baseline.record),
  };
}
