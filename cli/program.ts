import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { packagePath } from '../base/locations.js';
import { building } from './groups/building.js';
import { curating } from './groups/curating.js';
import { solving } from './groups/solving.js';
import { upkeep } from './groups/upkeep.js';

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
  for (const { heading, commands } of [building, curating, solving, upkeep]) {
    for (const create of commands) program.addCommand(adopt(create(signal), program).helpGroup(heading));
  }
  return program;
}

function adopt(command: Command, parent: Command): Command {
  command.copyInheritedSettings(parent);
  for (const child of command.commands) adopt(child, command);
  return command.commands.length > 0
    ? command
    : command.option('--json', 'print one JSON document on stdout');
}
