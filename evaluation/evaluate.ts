import { join, resolve } from 'node:path';
import { lookUp } from '../base/collections.js';
import { replaceFile } from '../base/replace-file.js';
import { inspectTarget } from '../dataset/files/target-folder.js';
import { openDataset } from '../dataset/read/dataset.js';
import { gradeHere } from './local.js';
import { checkOptions, type EvaluateOptions } from './plan/options.js';
import { makePlan } from './plan/plan.js';
import { RUN_FILES } from './run/layout.js';
import { type Report, reportSchema } from './run/report.js';
import { readRunFile } from './run/run-file.js';
import { summarise } from './score/summary.js';

/** Grades predictions, or a workspace. A fault of the machine becomes a result; bad input throws. */
export async function evaluate(options: EvaluateOptions): Promise<Report> {
  checkOptions(options);
  const dataset = await openDataset(options.dataset ?? 'output');
  const plan = await makePlan(dataset, options);
  const out = options.out && (await checkOut(resolve(options.out)));

  const { queue, timeout = null, checks = [] } = options;
  const run = { dataset, plan, options: { ...options, out }, terms: { timeout, checks: [...checks] } };
  const { results, machine } = await (queue === undefined
    ? gradeHere(run)
    : (await import('./queued.js')).gradeOnQueue(queue, run));
  const inOrder = plan.attempts.map((attempt) => lookUp(results, attempt));
  const report = summarise(plan, inOrder, { ...machine, ...run.terms });
  if (out) await replaceFile(join(out, RUN_FILES.report), `${JSON.stringify(report, null, 2)}\n`);
  return report;
}

/** Other graders write a `report.json` beside their predictions too. */
async function checkOut(out: string): Promise<string> {
  await inspectTarget(out);
  await readRunFile(join(out, RUN_FILES.report), reportSchema, 'It would be lost; choose another --out.');
  return out;
}
