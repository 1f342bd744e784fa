import { fingerprint } from '../base/fingerprint.js';
import { analyse, openChosenModel } from './analyse/analyse.js';
import { traceTests } from './analyse/trace-tests.js';
import { writeStatements } from './author/after-extraction.js';
import { isLargeSuite } from './baseline/suite-size.js';
import { lockEnvironment, openProject, storedEnvironment } from './environment/environment.js';
import type { ExtractJob } from './job/job.js';
import type { Done } from './job/outcome.js';
import type { RepositoryRun } from './job/run.js';
import { folderOf } from './job/target.js';
import { findUnchanged } from './resume/unchanged.js';
import { findRequested } from './select/requested.js';
import { selectCandidates } from './select/select.js';
import type { Source } from './source/source.js';
import { verifyLevelTwo } from './standalone/standalone.js';
import { EarlyStore } from './store/early.js';
import { preview } from './store/preview.js';
import { storeTasks } from './store/store.js';
import { makeVariants } from './variants/variants.js';
import { verifyLevelOne } from './verify/verify-all.js';

/** What one language of a repository may add. */
export interface Share {
  maxTasks: number;
  /** Hears how many tasks a stop would now leave stored. */
  onKept(tasks: number): void;
}

/** The stages for one language of a repository, in order. */
export async function extractProject(
  run: RepositoryRun,
  job: ExtractJob,
  source: Source,
  { maxTasks, onKept }: Share,
): Promise<Done> {
  const { context, settings, report, memory } = run;
  const { feature, dryRun } = settings;
  const requested = feature === undefined ? undefined : findRequested(feature, source.tree);
  const { name, url, commit, license } = source;
  const repo = { name, url, commit, license, dir: folderOf(run.target, source) };

  // Environment
  const stored = await storedEnvironment(run, source);
  const environment = await lockEnvironment(run, source, stored);
  const unchanged = fingerprint(stored) === fingerprint(environment) && (await findUnchanged(job, repo.dir));
  if (unchanged) return unchanged;
  const project = memory.remembering(await openProject(run, source, environment));

  // Trace and graph
  const model = await openChosenModel(run);
  const traced = await traceTests(run, project, source);
  const analysis = await analyse(run, { project, source, model }, traced);

  // Select
  report.stage('select');
  const selection = await context.inSlot(
    async () =>
      selectCandidates(analysis.graph, analysis.subjects, {
        ...settings,
        requested,
        history: analysis.history,
        hasLargeSuite: isLargeSuite(analysis.baseline.traced),
      }),
    true,
  );
  if (dryRun) return preview(analysis, selection, commit);

  // Cut, verify and describe. Level 2 gets the places that level 1 leaves.
  const early = new EarlyStore({
    analysis,
    repo,
    day: source.day,
    time: source.time,
    environment,
    signal: context.options.signal,
    onKept,
    warn: report.warn,
  });
  const first = await verifyLevelOne(run, analysis, selection.ranked, { maxTasks, onVerdict: early.add });
  const left = maxTasks - first.verified.length;
  const second = await verifyLevelTwo(run, analysis, selection.ranked, {
    maxTasks: left,
    onVerdict: early.add,
  });

  const variants = await makeVariants(run, early, first);

  // Store
  report.stage('store');
  const done = await storeTasks(job, early, {
    selection,
    first,
    second,
    variants,
    isInDoubt: memory.isInDoubt,
  });

  // With a model, write the statements anew
  return writeStatements(run, analysis, done);
}
