import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { packagePath } from '../base/locations.js';
import { calibrateCommand } from './commands/calibrate.js';
import { changesCommand } from './commands/changes.js';
import { checkoutCommand } from './commands/checkout.js';
import { cleanCommand } from './commands/clean.js';
import { compareCommand } from './commands/compare.js';
import { curateCommand } from './commands/curate.js';
import { doctorCommand } from './commands/doctor.js';
import { draftCommand } from './commands/draft.js';
import { evalCommand } from './commands/eval.js';
import { execCommand } from './commands/exec.js';
import { exportCommand } from './commands/export.js';
import { extractCommand } from './commands/extract.js';
import { inferCommand } from './commands/infer.js';
import { listCommand } from './commands/list.js';
import { mergeCommand } from './commands/merge.js';
import { oracleCommand } from './commands/oracle.js';
import { reportCommand } from './commands/report.js';
import { reviseCommand } from './commands/revise.js';
import { serveCommand } from './commands/serve.js';
import { showCommand } from './commands/show.js';
import { splitsCommand } from './commands/splits.js';
import { traceCommand } from './commands/trace.js';
import { verifyCommand } from './commands/verify.js';
import { workerCommand } from './commands/worker.js';
import { warnOfIdleQuarantines } from './quarantine-warning.js';

/** By their heading in the help. Each imports its work only when it runs, so that the others start fast. */
const COMMANDS: Record<string, ((signal: AbortSignal) => Command)[]> = {
  'Build tasks:': [extractCommand, traceCommand, verifyCommand, mergeCommand],
  'Browse and curate:': [
    listCommand,
    showCommand,
    changesCommand,
    curateCommand,
    draftCommand,
    reviseCommand,
    splitsCommand,
    reportCommand,
    exportCommand,
  ],
  'Solve and grade:': [
    checkoutCommand,
    execCommand,
    oracleCommand,
    inferCommand,
    evalCommand,
    serveCommand,
    compareCommand,
    calibrateCommand,
  ],
  'This machine:': [workerCommand, doctorCommand, cleanCommand],
};

/** The program throws its errors and prints none, which leaves one place to report them. */
export function createProgram(signal: AbortSignal): Command {
  const manifest: { description: string; version: string } = JSON.parse(
    readFileSync(packagePath('package.json'), 'utf8'),
  );
  const program = new Command('featcarve')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .hook('preAction', (_program, command) => warnOfIdleQuarantines(command))
    .configureOutput({ outputError: () => {} });
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    for (const create of commands) program.addCommand(inherit(create(signal), program).helpGroup(heading));
  }
  return program;
}

function inherit(command: Command, parent: Command): Command {
  command.copyInheritedSettings(parent);
  for (const child of command.commands) inherit(child, command);
  if (command.commands.length === 0) command.option('--json', 'print one JSON document on stdout');
  return command;
}
