import type { Command } from 'commander';
import type { GradedRun } from '../../evaluation/run/open.js';
import { tell } from '../terminal/print.js';
import type { DatasetFlags } from './flags.js';

/** `--dataset` where it is given, and otherwise the dataset that the runs remember. */
export async function datasetOfFlagsOrRuns(command: Command, runs: readonly GradedRun[]): Promise<string> {
  const { datasetOfRuns } = await import('../../evaluation/run/dataset.js');
  const { dataset } = command.opts<DatasetFlags>();
  const given = command.getOptionValueSource('dataset') === 'default' ? undefined : dataset;
  const { dir, warnings } = datasetOfRuns(runs, { given, fallback: dataset });
  for (const warning of warnings) tell(`warning: ${warning}`);
  return dir;
}
