import { basename, relative, resolve } from 'node:path';
import { join as joinWords } from 'shlex';
import { DEFAULT_DATASET } from '../arguments/flags.js';

/** The command that started this process, so that a suggested command works as it is printed. */
function launcher(): string[] {
  const { npm_command, npm_config_local_prefix: project } = process.env;
  const script = process.argv[1] ?? 'featcarve';
  if (basename(script) === 'featcarve') return npm_command === 'exec' ? ['npx', 'featcarve'] : ['featcarve'];
  if (npm_command === undefined || project === undefined || basename(script) !== 'start.js') {
    return ['node', relative('', script)];
  }
  const inProject = !relative(project, '').startsWith('..');
  return ['npm', ...(inProject ? [] : ['--prefix', relative('', project)]), 'start', '--'];
}

/** A featcarve command for the user to paste into a shell. */
export function commandLine(...args: string[]): string {
  return joinWords([...launcher(), ...args]);
}

/** The shorter way to name a path from here. */
export function shortPath(path: string): string {
  const fromHere = relative('', path) || '.';
  if (fromHere.startsWith('..')) return path;
  return fromHere.startsWith('-') ? `./${fromHere}` : fromHere;
}

/** Nothing for the default dataset. */
export function datasetFlag(dataset: string): string[] {
  return resolve(dataset) === resolve(DEFAULT_DATASET) ? [] : ['--dataset', shortPath(dataset)];
}
