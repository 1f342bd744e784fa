import type { Project } from '../extractors/extractor.js';
import type { Calls } from '../extractors/test-run.js';
import type { Tree } from '../tree/tree.js';
import { measureBaseline } from './baseline/baseline.js';
import { summarise } from './baseline/left-out.js';
import { derivedLimits, firstLimits } from './baseline/limits.js';
import { buildGraph } from './graph/graph.js';
import { findSubjects } from './graph/subjects.js';
import type { Job } from './prepare.js';
import type { Settings } from './settings.js';
import type { Survey } from './verify/site.js';

/** Traces the suite and builds the graph. */
export async function survey(
  { report, target }: Job,
  project: Project,
  source: Tree,
  settings: Settings,
): Promise<Survey> {
  const timeout = settings.timeout ?? target.overrides.timeout;
  report.stage('trace');
  const baseline = await measureBaseline(project.tests, source, firstLimits(timeout));
  const { left_out: leftOut } = baseline.record;
  report.note(
    `${baseline.stable.length} stable tests${leftOut.length > 0 ? `; left out: ${summarise(leftOut)}` : ''}`,
  );

  report.stage('graph');
  const { collected, calls } = baseline.traced;
  const codebase = await project.readCodebase(source, { tests: collected, ranFiles: filesThatRan(calls) });
  for (const { file, reason } of codebase.leftAlone) report.note(`${file} is left alone: ${reason}`);
  const graph = buildGraph(codebase, baseline);
  return {
    source,
    project,
    baseline,
    graph,
    settings,
    subjects: findSubjects(graph),
    limits: derivedLimits(baseline.record, timeout),
  };
}

export function filesThatRan({ byTest }: Calls): Set<string> {
  const files = new Set<string>();
  for (const locations of byTest.values()) for (const { file } of locations) files.add(file);
  return files;
}
