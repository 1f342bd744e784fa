import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { packagePath } from '../locations.js';
import { checkoutCommand } from './commands/checkout.js';
import { cleanCommand } from './commands/clean.js';
import { doctorCommand } from './commands/doctor.js';
import { execCommand } from './commands/exec.js';
import { extractCommand } from './commands/extract.js';
import { listCommand } from './commands/list.js';
import { showCommand } from './commands/show.js';
import { traceCommand } from './commands/trace.js';
import { verifyCommand } from './commands/verify.js';

/** In the order of the help. Each imports its work only when it runs, so that the others start fast. */
const commands: readonly ((signal: AbortSignal) => Command)[] = [
  extractCommand,
  traceCommand,
  listCommand,
  showCommand,
  checkoutCommand,
  execCommand,
  verifyCommand,
  doctorCommand,
  cleanCommand,
];

/** The program throws its errors and prints none, which leaves one place to report them. */
export function createProgram(signal: AbortSignal): Command {
  const manifest: { description: string; version: string } = JSON.parse(
    readFileSync(packagePath('package.json'), 'utf8'),
  );
  const program = new Command('featcarve')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  for (const create of commands) {
    const command = create(signal).option('--json', 'print one JSON document on stdout');
    program.addCommand(command.copyInheritedSettings(program));
  }
  return program;
}
