import type { Reporter } from '../../execution/context.js';
import { derivedLimits, firstLimits, withOwnLimits } from '../../execution/time-limits.js';
import type { Codebase } from '../../extractors/seam/codebase.js';
import type { Project } from '../../extractors/seam/language.js';
import type { Calls, TestRun } from '../../extractors/seam/test-run.js';
import type { Tree } from '../../tree/tree.js';
import { measureBaseline } from '../baseline/baseline.js';
import { describeUnloaded, summarise } from '../baseline/left-out.js';
import { findNoOwnCode } from '../baseline/own-code.js';
import type { RepositoryRun } from '../environment/environment.js';
import { consultOnSubjects } from '../graph/consult.js';
import { chooseFileSubjects } from '../graph/file-subjects.js';
import { buildGraph } from '../graph/graph.js';
import { findSubjects } from '../graph/subjects.js';
import type { Settings } from '../job/settings.js';
import type { Model } from '../model/model.js';
import { readSourceNotes, type SourceNotes } from '../statement/evidence/source-notes.js';
import type { Analysis } from './analysis.js';

/** Traces the suite and builds the graph. */
export async function analyse(
  job: RepositoryRun,
  project: Project,
  source: Tree,
  settings: Settings,
): Promise<Analysis> {
  const { context, report, target } = job;
  const model = await openChosenModel(settings, report, context.options.signal);
  const timeout = settings.timeout ?? target.overrides.timeout;
  report.stage('trace');
  // The source is read on another core while the suite runs again.
  let reading: Promise<Reading> | undefined;
  const startReading = (traced: TestRun): Promise<Reading> =>
    (reading ??= context.inSlot(() => readSource(project, source, traced), true));
  const baseline = await context
    .inSlot(
      () =>
        measureBaseline(project.tests, source, firstLimits(timeout), {
          onTraced: (traced) => void startReading(traced).catch(() => {}),
          onCount: (run, done, total) => reportTestCount(job, { run, done, total }),
        }),
      true,
    )
    .catch(async (error: unknown) => {
      await reading?.catch(() => {});
      throw error;
    });
  const { left_out: leftOut } = baseline.record;
  report.note(
    `${baseline.stable.length} stable tests${leftOut.length > 0 ? `; left out: ${summarise(leftOut)}` : ''}`,
  );
  for (const sentence of describeUnloaded(baseline.traced)) report.note(sentence);

  report.stage('graph');
  const { codebase, notes } = await startReading(baseline.traced);
  const noOwnCode = findNoOwnCode(baseline.traced, codebase);
  if (noOwnCode) throw noOwnCode;
  const graph = buildGraph(codebase, baseline);
  for (const { file, reason } of graph.codebase.leftAlone) report.note(`${file} is left alone: ${reason}`);
  const guessed = chooseFileSubjects(graph, notes.checkedBy);
  const subjects = findSubjects(
    graph,
    model ? await consultOnSubjects(model, source, guessed) : guessed,
    source,
  );
  const limits = withOwnLimits(derivedLimits(baseline.record, timeout), baseline.record);
  return { level: 1, source, project, baseline, graph, notes, subjects, settings, model, limits };
}

/** The same for a project that was made from a part of another, and shares its environment. */
export async function analyseStandalone(parent: Analysis, source: Tree): Promise<Analysis> {
  const project = parent.project.standalone();
  // The tests have other ids here.
  const { own: _, ...limits } = parent.limits;
  const baseline = await measureBaseline(project.tests, source, limits);
  const { codebase, notes } = await readSource(project, source, baseline.traced);
  const graph = buildGraph(codebase, baseline);
  return {
    ...parent,
    level: 2,
    limits: withOwnLimits(limits, baseline.record),
    source,
    project,
    baseline,
    graph,
    notes,
    subjects: findSubjects(graph, new Map(), source),
  };
}

export function reportTestCount(
  { context, target }: RepositoryRun,
  count: { run: number; done: number; total: number },
): void {
  context.options.onProgress?.({ type: 'count', repo: target.address.name, stage: 'trace', ...count });
}

interface Reading {
  codebase: Codebase;
  notes: SourceNotes;
}

async function readSource(project: Project, source: Tree, { collected, calls }: TestRun): Promise<Reading> {
  const codebase = await project.readCodebase(source, { tests: collected, ranFiles: filesThatRan(calls) });
  return { codebase, notes: await readSourceNotes(project, source, codebase) };
}

/** The client library is loaded only for those who ask for a model. */
async function openChosenModel(
  { model, modelUrl }: Settings,
  { warn }: Reporter,
  signal = new AbortController().signal,
): Promise<Model | undefined> {
  if (model === undefined) return undefined;
  const { openModel } = await import('../model/model.js');
  return openModel({ model, baseUrl: modelUrl, warn, signal });
}

export function filesThatRan({ byTest }: Calls): Set<string> {
  const files = new Set<string>();
  for (const locations of byTest.values()) for (const { file } of locations) files.add(file);
  return files;
}
