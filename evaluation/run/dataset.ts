import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MANIFEST } from '../../dataset/schema/layout.js';
import type { GradedRun } from './open.js';

export interface DatasetChoice {
  /** What the user named, if anything. */
  given: string | undefined;
  /** For runs that remember none which is still there. */
  fallback: string;
}

/** The dataset that goes with some runs, and a warning for each that was graded on another. */
export function datasetOfRuns(
  runs: readonly GradedRun[],
  { given, fallback }: DatasetChoice,
): { dir: string; warnings: string[] } {
  const remembered = runs.flatMap(({ report }) => report.dataset ?? []);
  const dir = given ?? remembered.find((path) => existsSync(join(path, MANIFEST))) ?? fallback;
  return { dir, warnings: otherDatasets(runs, dir) };
}

export function otherDatasets(runs: readonly GradedRun[], dir: string): string[] {
  const real = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));
  return runs.flatMap(({ name, report: { dataset } }) =>
    dataset && real(dataset) !== real(dir)
      ? `${name} was graded on the dataset in ${dataset}, not on ${resolve(dir)}.`
      : [],
  );
}
