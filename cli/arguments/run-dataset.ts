import type { Command } from 'commander';
import type { GradedRun } from '../../evaluation/run/open.js';
import type { DatasetFlags } from './flags.js';

/** `--dataset` where it is given, and otherwise the dataset that the runs remember. */
export async function datasetOfFlagsOrRuns(
  command: Command,
  runs: readonly GradedRun[],
): Promise<{ dir: string; warnings: string[] }> {
  const { datasetOfRuns } = await import('../../evaluation/run/dataset.js');
  const { dataset } = command.opts<DatasetFlags>();
  const given = command.getOptionValueSource('dataset') === 'default' ? undefined : dataset;
  return datasetOfRuns(runs, { given, fallback: dataset });
}
