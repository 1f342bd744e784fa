import { Command } from 'commander';
import type { StatedSetup } from '../../evaluation/calibrate/attempts.js';
import { type DatasetFlags, datasetOption, specOption } from '../arguments/flags.js';
import { datasetOfFlagsOrRuns } from '../arguments/run-dataset.js';
import { text, texts } from '../arguments/values.js';
import { print, tell } from '../terminal/print.js';
import { describeCalibrating } from '../views/calibration.js';

export function calibrateCommand(signal: AbortSignal): Command {
  return new Command('calibrate')
    .description('record how graded runs did on each task, and draw the hard split')
    .argument('<run...>', 'folders that eval wrote; their dataset is the default', texts)
    .addOption(datasetOption())
    .addOption(specOption('the statement that the agent had, for predictions that infer did not make'))
    .option('--oracle', 'their agent could ask the oracle')
    .option('--no-oracle', 'it could not')
    .option('--agent <name>', "the agent's name, in place of the run's", text)
    .option('--model <name>', "the model's name, in place of the run's", text)
    .action(async (runs: string[], flags: DatasetFlags & StatedSetup, command: Command) => {
      const { calibrate } = await import('../../evaluation/calibrate/calibrate.js');
      const { openRun } = await import('../../evaluation/run/open.js');
      const opened = await Promise.all(runs.map(openRun));
      const { dir: dataset, warnings } = await datasetOfFlagsOrRuns(command, opened);
      for (const warning of warnings) tell(`warning: ${warning}`);
      const { spec, oracle, agent, model } = flags;
      const result = await calibrate({ dataset, runs, stated: { spec, oracle, agent, model }, signal });
      for (const warning of result.warnings) tell(`warning: ${warning}`);
      print(flags, result, describeCalibrating);
    });
}
