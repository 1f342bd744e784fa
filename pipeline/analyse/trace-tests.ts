import { firstLimits } from '../../execution/time-limits.js';
import type { Codebase } from '../../extractors/seam/codebase.js';
import type { Project } from '../../extractors/seam/project.js';
import type { Calls, TestRun } from '../../extractors/seam/test-run.js';
import type { Tree } from '../../tree/tree.js';
import { type Baseline, measureBaseline } from '../baseline/baseline.js';
import { explainSuiteFailure } from '../baseline/explain.js';
import { describeUnloaded, summarise } from '../baseline/left-out.js';
import { SuiteError } from '../baseline/suite-error.js';
import type { RepositoryRun } from '../job/run.js';
import type { Source } from '../source/source.js';
import { readSourceNotes, type SourceNotes } from '../statement/evidence/source-notes.js';

export interface ParsedSource {
  codebase: Codebase;
  notes: SourceNotes;
}

export interface Traced {
  baseline: Baseline;
  /** It starts after the first run of the suite, so that another core parses while the suite runs again. */
  parsing: Promise<ParsedSource>;
}

/** Runs the untouched suite, to learn what each test calls and which tests are stable. */
export async function traceTests(run: RepositoryRun, project: Project, source: Source): Promise<Traced> {
  const { context, report, settings } = run;
  report.stage('trace');
  let parsing: Promise<ParsedSource> | undefined;
  const parse = (traced: TestRun): Promise<ParsedSource> =>
    (parsing ??= context.inSlot(() => parseSource(project, source.tree, traced), true));
  const baseline = await measureBaseline(project.tests, source.tree, firstLimits(settings.timeout), {
    inSlot: context.inSlot,
    onTraced: (traced) => void parse(traced).catch(() => {}),
    onCount: (number, done, total) => reportTestCount(run, { run: number, done, total }),
  }).catch(async (error: unknown) => {
    await parsing?.catch(() => {});
    throw error instanceof SuiteError ? await explainSuiteFailure(run, project, source, error) : error;
  });
  const { left_out: leftOut } = baseline.record;
  report.note(
    `${baseline.stable.length} stable tests${leftOut.length > 0 ? `; left out: ${summarise(leftOut)}` : ''}`,
  );
  for (const sentence of describeUnloaded(baseline.traced)) report.note(sentence);
  return { baseline, parsing: parse(baseline.traced) };
}

export function reportTestCount(
  { context, target }: RepositoryRun,
  count: { run: number; done: number; total: number },
): void {
  context.options.onProgress?.({ type: 'count', repo: target.address.name, stage: 'trace', ...count });
}

export async function parseSource(
  project: Project,
  source: Tree,
  { collected, calls }: TestRun,
): Promise<ParsedSource> {
  const codebase = await project.readCodebase(source, { tests: collected, ranFiles: filesThatRan(calls) });
  return { codebase, notes: await readSourceNotes(project, source, codebase) };
}

export function filesThatRan({ byTest }: Calls): Set<string> {
  const files = new Set<string>();
  for (const locations of byTest.values()) for (const { file } of locations) files.add(file);
  return files;
}
