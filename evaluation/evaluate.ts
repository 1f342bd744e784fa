import { join, resolve } from 'node:path';
import { lookUp } from '../base/collections.js';
import { inspectTarget } from '../dataset/files/target-folder.js';
import { openDataset } from '../dataset/read/dataset.js';
import { gradeHere } from './local.js';
import { checkOptions, type EvaluateOptions } from './plan/options.js';
import { makePlan } from './plan/plan.js';
import { RUN_FILES } from './run/layout.js';
import { type Report, reportSchema } from './run/report.js';
import { readRunFile, writeRunFile } from './run/run-file.js';
import { summarise } from './score/summary.js';

/** Grades predictions, or a workspace. A fault of the machine becomes a result; bad input throws. */
export async function evaluate(options: EvaluateOptions): Promise<Report> {
  checkOptions(options);
  const dataset = await openDataset(options.dataset ?? 'output');
  const { queue, timeout = null, checks = [] } = options;
  const out = options.out && resolve(options.out);
  const plan = await makePlan(dataset, { ...options, out });
  if (out) {
    await inspectTarget(out);
    // Other graders write a `report.json` beside their predictions too.
    await readRunFile(join(out, RUN_FILES.report), reportSchema, 'It would be lost; choose another --out.');
  }

  const { results, machine } = await (queue === undefined
    ? gradeHere(plan)
    : (await import('./queued.js')).gradeOnQueue(queue, plan));
  const inOrder = plan.attempts.map((attempt) => lookUp(results, attempt));
  const report = summarise(plan, inOrder, { ...machine, timeout, checks: [...checks] });
  if (out) await writeRunFile(join(out, RUN_FILES.report), report);
  return report;
}
