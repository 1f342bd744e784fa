import { dirname, join, parse } from 'node:path';
import { Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import type { EvaluateOptions } from '../../evaluation/plan/options.js';
import {
  queueOption,
  type RunFlags,
  specOption,
  type TaskFlags,
  taskFilter,
  visibleTestsOption,
  withRunFlags,
  withTaskFlags,
} from '../arguments/flags.js';
import { text, texts } from '../arguments/values.js';
import { exitStatus } from '../terminal/exit-status.js';
import { print, tell } from '../terminal/print.js';
import { withProgress } from '../terminal/progress.js';
import { describeReport } from '../views/grading.js';

type Flags = TaskFlags &
  RunFlags &
  Pick<EvaluateOptions, 'workspace' | 'out' | 'force' | 'queue' | 'spec' | 'visibleTests'> & {
    predictions?: string;
    check?: string[];
  };

/** A run is graded in its own folder. A plain file may lie beside others, so it gets a new folder in `runs/`. */
async function defaultOut(predictions: string, force = false): Promise<string> {
  if (predictions === 'gold' || predictions === 'empty') return join('runs', predictions);
  const { locatePredictions } = await import('../../evaluation/predictions/read.js');
  const { path, isRun } = await locatePredictions(predictions);
  if (isRun) return dirname(path);
  const out = join('runs', parse(path).name);
  const { sourceOf } = await import('../../evaluation/plan/plan.js');
  const { readReport } = await import('../../evaluation/report-file.js');
  const earlier = (await readReport(out))?.predictions;
  if (!force && earlier !== undefined && earlier !== (await sourceOf({ predictions, out })))
    throw new UsageError(
      `${out} holds the results of other predictions (${/^(gold|empty)$/.test(earlier) ? earlier : join(out, earlier)}). Choose a folder with --out, or replace them with --force.`,
    );
  return out;
}

export function evalCommand(signal: AbortSignal): Command {
  const command = new Command('eval')
    .description('grade predictions, or a workspace, with the hidden tests')
    .option('-p, --predictions <file|gold|empty>', "JSON Lines, JSON, or a run's folder", text)
    .option('--workspace <dir>', 'grade this folder as a solution of --task-id', text)
    .option('--out <dir>', "where report.json goes (default: the run's folder, or one in runs/)", text)
    .option('--force', 'grade again what --out already holds')
    .option('--check <command>', 'also run this on each solution, such as a linter; may be repeated', texts)
    .addOption(specOption("the statement that the agent had; if not given, the run's or full"))
    .addOption(visibleTestsOption("the hidden tests that the agent's checkout had"))
    .addOption(queueOption('hand the attempts to workers through this Redis server; they share the dataset'));

  return withRunFlags(withTaskFlags(command)).action(async ({ json, check: checks, ...flags }: Flags) => {
    const { evaluate } = await import('../../evaluation/evaluate.js');
    const out = flags.out ?? (flags.predictions && (await defaultOut(flags.predictions, flags.force)));
    // A run knows its own.
    const dataset = command.getOptionValueSource('dataset') === 'default' ? undefined : flags.dataset;
    const report = await withProgress((display) =>
      evaluate({ ...flags, ...taskFilter(flags), dataset, out, checks, signal, onProgress: display.report }),
    );
    for (const warning of report.warnings) tell(`warning: ${warning}`);
    print({ json }, report, () => describeReport(report, out));
    if (report.statuses.error > 0) process.exitCode = exitStatus.failed;
  });
}
