import { basename, relative } from 'node:path';

export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The words that started us, so that a suggested command works as it is printed. */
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
  return [...launcher(), ...args].map(quote).join(' ');
}

/** The shorter way to name a path from here. */
export function shortPath(path: string): string {
  const fromHere = relative('', path) || '.';
  if (fromHere.startsWith('..')) return path;
  return fromHere.startsWith('-') ? `./${fromHere}` : fromHere;
}
