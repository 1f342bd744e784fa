import { derivedLimits, withOwnLimits } from '../../execution/time-limits.js';
import type { Project } from '../../extractors/seam/project.js';
import type { Tree } from '../../tree/tree.js';
import { measureBaseline } from '../baseline/baseline.js';
import { explainSuiteFailure, warnOfLostTests } from '../baseline/explain.js';
import { findNoOwnCode } from '../baseline/own-code.js';
import { consultOnSubjects } from '../graph/consult.js';
import { chooseFileSubjects } from '../graph/file-subjects.js';
import { buildGraph } from '../graph/graph.js';
import { findSubjects } from '../graph/subjects.js';
import { readHistory } from '../history/read-history.js';
import type { RepositoryRun } from '../job/run.js';
import type { Model } from '../model/model.js';
import type { Source } from '../source/source.js';
import type { Analysis } from './analysis.js';
import { parseSource, type Traced } from './trace-tests.js';

/** Joins the parsed source and the trace into a graph, and works out what each test is about. */
export async function analyse(
  run: RepositoryRun,
  { project, source, model }: { project: Project; source: Source; model: Model | undefined },
  { baseline, parsing }: Traced,
): Promise<Analysis> {
  const { report, settings } = run;
  report.stage('graph');
  const { codebase, notes } = await parsing;
  const noOwnCode = findNoOwnCode(baseline.traced, codebase);
  if (noOwnCode) throw await explainSuiteFailure(run, project, source, noOwnCode);
  const graph = buildGraph(codebase, baseline);
  for (const { file, reason } of codebase.leftAlone) report.note(`${file} is left alone: ${reason}`);
  const guessed = chooseFileSubjects(graph, notes.checkedBy);
  const ofFiles = model ? await consultOnSubjects(model, source.tree, guessed) : guessed;
  const subjects = findSubjects(graph, ofFiles, source.tree);
  const limits = withOwnLimits(derivedLimits(baseline.record, settings.timeout), baseline.record);
  await warnOfLostTests(run, project, source, baseline);
  return {
    level: 1,
    source: source.tree,
    project,
    baseline,
    graph,
    notes,
    subjects,
    history: await readHistory(run, source, codebase),
    settings,
    model,
    limits,
  };
}

/** Traces and analyses a level-2 project, which was made from a part of `parent`. */
export async function analyseStandalone(parent: Analysis, project: Project, source: Tree): Promise<Analysis> {
  // The tests have other ids here.
  const { own: _, ...general } = parent.limits;
  const baseline = await measureBaseline(project.tests, source, general);
  const { codebase, notes } = await parseSource(project, source, baseline.traced);
  const graph = buildGraph(codebase, baseline);
  const subjects = findSubjects(graph, new Map(), source);
  const limits = withOwnLimits(general, baseline.record);
  return {
    ...parent,
    level: 2,
    source,
    project,
    baseline,
    graph,
    notes,
    subjects,
    limits,
    history: undefined,
  };
}

/** The client library is loaded only for those who ask for a model. */
export async function openChosenModel({
  context,
  settings,
  report,
}: RepositoryRun): Promise<Model | undefined> {
  if (settings.model === undefined) return undefined;
  const { openModel } = await import('../model/model.js');
  const { signal = new AbortController().signal } = context.options;
  return openModel({ model: settings.model, baseUrl: settings.modelUrl, warn: report.warn, signal });
}
