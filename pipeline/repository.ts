import { repositoryDir } from '../dataset/identity.js';
import type { DatasetWriter } from '../dataset/writer.js';
import type { RepositoryResult } from './options.js';
import { type Job, pinSource, prepareProject } from './prepare.js';
import { remembering } from './remembered.js';
import { harvestFromScratch } from './scratch/harvest.js';
import { pickDistinct } from './select/overlap.js';
import { findRequested } from './select/requested.js';
import { type Selection, selectCandidates } from './select/select.js';
import type { Settings } from './settings.js';
import { leftAloneRecords, proposedRecord, refusedRecords, verifiedRecord } from './store/candidates.js';
import { store } from './store/store.js';
import { assembleTask } from './store/task.js';
import { survey } from './survey.js';
import { quarantine } from './verify/quarantine.js';
import type { Site } from './verify/site.js';
import { verifyCandidate } from './verify/verify.js';
import { passOver, verifyInWaves } from './verify/waves.js';

export type Done = Omit<Extract<RepositoryResult, { status: 'done' }>, 'status' | 'repo' | 'seconds'>;

/** The stages for one repository, in order. */
export async function extractRepository(
  job: Job,
  settings: Settings,
  output: () => Promise<DatasetWriter>,
): Promise<Done> {
  const { context, report, target } = job;
  const { levels, maxTasks } = settings;
  const source = await pinSource(job);
  const requested = settings.feature === undefined ? undefined : findRequested(settings.feature, source.tree);
  const { environment, project } = await context.inSlot(() => prepareProject(job, source));
  const site = await context.inSlot(() => survey(job, remembering(project, false), source.tree, settings));

  report.stage('select');
  const tests = settings.tests ?? target.overrides.tests;
  const selection = selectCandidates(site.graph, site.subjects, { ...settings, tests, requested });
  if (settings.dryRun) return { commit: source.commit, ...preview(site, selection) };

  report.stage('verify');
  const harvest = await verifyInWaves(levels.includes(1) ? selection.ranked : [], {
    maxTasks,
    verify: (candidate) => context.inSlot(() => verifyCandidate(site, candidate)),
    onCount: (done, total) => report.count('verify', done, total),
  });
  const { record: baseline, ...first } = quarantine(harvest, site.baseline, settings.minTests);
  const second = await harvestFromScratch(
    job,
    site,
    levels.includes(2) ? selection.ranked : [],
    maxTasks - first.verified.length,
  );

  report.stage('store');
  const { name, url, commit, license } = source;
  const { subdir } = target.overrides;
  const repo = { name, url, commit, license, dir: repositoryDir({ name, commit, subdir }) };
  const origin = { repo, environment: environment.settings, baseline };
  const built = [...first.verified, ...second.verified].map((each) => ({
    files: assembleTask(origin, each),
    candidate: each.candidate,
  }));
  const candidates = [
    ...built.map(({ candidate, files }) => verifiedRecord(candidate, files.task)),
    ...refusedRecords([...selection.refused, ...first.refused], 1),
    ...refusedRecords(second.refused, 2),
    ...leftAloneRecords(site.graph.codebase),
  ];
  const extraction = {
    repo,
    source: source.tree,
    environment,
    baseline,
    candidates,
    tasks: built.map(({ files }) => files),
  };
  const tasks = await store(await output(), extraction, settings.prune);
  return {
    commit,
    tasks,
    candidates,
    tests: { stable: baseline.stable_tests, leftOut: baseline.left_out.length },
  };
}

/** What the first wave would verify. */
function preview({ graph, baseline, settings }: Site, { ranked, refused }: Selection): Omit<Done, 'commit'> {
  const picked = pickDistinct(ranked, [], settings.maxTasks);
  const others = passOver(
    ranked.filter((candidate) => !picked.includes(candidate)),
    picked,
  );
  return {
    tasks: [],
    candidates: [
      ...picked.map(proposedRecord),
      ...refusedRecords([...refused, ...others], 1),
      ...leftAloneRecords(graph.codebase),
    ],
    tests: { stable: baseline.stable.length, leftOut: baseline.record.left_out.length },
  };
}
