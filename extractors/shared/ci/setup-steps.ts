import { posix } from 'node:path';
import { quote, join as shellJoin } from 'shlex';
import { unique } from '../../../base/collections.js';
import type { CiConventions } from './conventions.js';
import { CHECKOUT, isKnown } from './job.js';
import type { ProjectCi } from './project-ci.js';
import type { ShellCommand } from './shell.js';

const FILE_TOOL = /^(mkdir|touch|cp|mv|ln)$/;
const DATABASE_TOOL = /^(psql|createdb|createuser)\b/;

/**
 * The steps before the tests that prepare files or a database, as shell commands to run in `folder`. Every word is
 * quoted, so nothing is expanded when they run. Steps that install, check or report are left out.
 */
export function setupSteps(
  { before }: ProjectCi,
  folder: string,
  hasServers: boolean,
  conventions: CiConventions,
): string[] {
  const steps = before
    .filter((command) => !command.isConditional && !conventions.isTest(command))
    .flatMap((command) => {
      const line = setupLine(command, hasServers, conventions);
      if (line === undefined || !isKnown(line + command.folder) || command.folder.startsWith('..')) return [];
      const located = line.replaceAll(CHECKOUT, posix.relative(command.folder, '.') || '.');
      const way = posix.relative(folder, command.folder);
      return way === '' ? located : `cd ${quote(`./${way}`)} && ${located}`;
    });
  return unique(steps);
}

function setupLine(
  { words, input, output }: ShellCommand,
  hasServers: boolean,
  conventions: CiConventions,
): string | undefined {
  const [program = '', ...args] = words;
  if (output && isWorkspacePath(output.path)) {
    const isEcho = program === 'echo' && !args[0]?.startsWith('-');
    const text = isEcho ? `${args.join(' ')}\n` : program === 'cat' && args.length === 0 && input;
    return text ? `printf %s ${quote(text)} ${output.appends ? '>>' : '>'} ${quote(output.path)}` : undefined;
  }
  if (input !== undefined) return undefined;
  if (FILE_TOOL.test(program)) {
    if (!args.every(isWorkspacePath)) return undefined;
    return shellJoin(program === 'mkdir' ? unique([program, '-p', ...args]) : words);
  }
  const repeated =
    hasServers && DATABASE_TOOL.test(program) ? words : conventions.setupCommand(words, hasServers);
  return repeated && shellJoin(repeated);
}

/** The temp folder counts too. A folder for reports does not. */
function isWorkspacePath(path: string): boolean {
  return !/^(\/(?!tmp\/)|~|\$)|\*|(^|\/)\.?(coverage|htmlcov|junit|(test[-_])?(reports|results)|artifacts)\b/.test(
    path,
  );
}
