import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { lookUp } from '../base/collections.js';
import { openDataset } from '../dataset/read/dataset.js';
import { gradeHere } from './local.js';
import { checkOptions, type EvaluateOptions } from './plan/options.js';
import { makePlan } from './plan/plan.js';
import { locatePredictions, readRunRecord } from './predictions/read.js';
import { checkFolder, writeReport } from './report-file.js';
import type { Report } from './run/report.js';
import { summarise } from './score/summary.js';

/** Grades predictions, or a workspace. A fault of the machine becomes a result; bad input throws. */
export async function evaluate(options: EvaluateOptions): Promise<Report> {
  checkOptions(options);
  const dataset = await openDataset(options.dataset ?? (await datasetOfRun(options)) ?? 'output');
  const { queue, timeout = null, checks = [] } = options;
  const out = options.out && resolve(options.out);
  const plan = await makePlan(dataset, { ...options, out });
  if (out) await checkFolder(out, plan);

  const { results, machine } = await (queue === undefined
    ? gradeHere(plan)
    : (await import('./queued.js')).gradeOnQueue(queue, plan));
  const inOrder = plan.attempts.map((attempt) => lookUp(results, attempt));
  const report = summarise(plan, inOrder, { ...machine, timeout, checks: [...checks] });
  if (out) await writeReport(out, plan, report);
  return report;
}

/** The dataset that a run was made from, while it is still there. */
async function datasetOfRun({ predictions }: EvaluateOptions): Promise<string | undefined> {
  if (typeof predictions !== 'string' || predictions === 'gold' || predictions === 'empty') return undefined;
  const dataset = (await readRunRecord(await locatePredictions(predictions)))?.dataset;
  return dataset && existsSync(dataset) ? dataset : undefined;
}
