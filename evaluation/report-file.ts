import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { compareText, unique } from '../base/collections.js';
import { UsageError } from '../base/errors.js';
import { inspectTarget } from '../dataset/files/target-folder.js';
import type { GradingPlan } from './plan/plan.js';
import { RUN_FILES } from './run/layout.js';
import { type Report, reportSchema } from './run/report.js';
import { readRunFile, writeRunFile } from './run/run-file.js';
import { summarise } from './score/summary.js';

export function readReport(out: string): Promise<Report | undefined> {
  // Other graders write a `report.json` beside their predictions too.
  return readRunFile(join(out, RUN_FILES.report), reportSchema, 'It would be lost; choose another --out.');
}

/** Refuses, before any work, a folder whose results belong to something else. */
export async function checkFolder(out: string, { source, options }: GradingPlan): Promise<void> {
  await inspectTarget(out);
  const earlier = await readReport(out);
  const isOtherRun = source !== RUN_FILES.predictions && existsSync(join(out, RUN_FILES.predictions));
  if (earlier && isOtherRun && (earlier.predictions ?? RUN_FILES.predictions) !== source && !options.force)
    throw new UsageError(
      `${out} holds a run and its results. Choose another --out, or replace them with --force.`,
    );
}

/** Grading some tasks again keeps what the report has of the others. */
export async function writeReport(out: string, plan: GradingPlan, report: Report): Promise<void> {
  const earlier = plan.isFiltered ? await readReport(out) : undefined;
  const isSame = earlier && (earlier.predictions ?? plan.source) === plan.source;
  await writeRunFile(join(out, RUN_FILES.report), isSame ? await merge(plan, earlier, report) : report);
}

async function merge(plan: GradingPlan, earlier: Report, report: Report): Promise<Report> {
  const graded = new Set(report.results.map(({ instance_id }) => instance_id));
  const known = new Set(await plan.dataset.ids());
  const kept = earlier.results.filter(
    ({ instance_id }) => known.has(instance_id) && !graded.has(instance_id),
  );
  if (kept.length === 0) return report;

  const results = [...kept, ...report.results].sort((a, b) => compareText(a.instance_id, b.instance_id));
  const tasks = await plan.dataset.tasks({ ids: unique(results.map(({ instance_id }) => instance_id)) });
  const isOfKept = (warning: string): boolean =>
    kept.some(({ instance_id }) => warning.startsWith(`${instance_id} `));
  const warnings = [...earlier.warnings.filter(isOfKept), ...report.warnings];
  const isolated = earlier.grading.isolated && report.grading.isolated;
  return summarise({ ...plan, warnings }, results, { ...report.grading, isolated }, tasks);
}
