import { posix } from 'node:path';
import { quote, join as shellJoin } from 'shlex';
import { unique } from '../../../../base/collections.js';
import { type Instructions, isTestCommand } from './instructions.js';
import { CHECKOUT, isKnown } from './job.js';
import type { ShellCommand } from './shell.js';

const FILE_TOOL = /^(mkdir|touch|cp|mv|ln)$/;
const DATABASE_TOOL = /^(psql|createdb|createuser|alembic upgrade|aerich upgrade|flask db upgrade)\b/;
/** Django's runner migrates a database of its own. */
const BUILD_STEP =
  /^(pybabel compile|(python \S*manage\.py|django(-admin)?) (collectstatic|compilemessages))\b/;
const PREPARING_SCRIPT = /init|prepar|seed|migrat|bootstrap|create|setup_|fixtures/;

/**
 * The steps before the tests that prepare files or a database, as commands for a folder. They are written anew
 * from their words, so nothing in them is expanded when they run. The other steps install, check or report.
 */
export function setupSteps({ before }: Instructions, folder: string, hasServers: boolean): string[] {
  const steps = before
    .filter((command) => !command.isConditional && !isTestCommand(command))
    .flatMap((command) => {
      const line = preparing(command, hasServers);
      if (line === undefined || !isKnown(line + command.folder) || command.folder.startsWith('..')) return [];
      const located = line.replaceAll(CHECKOUT, posix.relative(command.folder, '.') || '.');
      const way = posix.relative(folder, command.folder);
      return way === '' ? located : `cd ${quote(`./${way}`)} && ${located}`;
    });
  return unique(steps);
}

function preparing({ words, input, output }: ShellCommand, hasServers: boolean): string | undefined {
  const [program = '', ...args] = words;
  if (output && isOurs(output.path)) {
    const isEcho = program === 'echo' && !args[0]?.startsWith('-');
    const text = isEcho ? `${args.join(' ')}\n` : program === 'cat' && args.length === 0 && input;
    return text ? `printf %s ${quote(text)} ${output.appends ? '>>' : '>'} ${quote(output.path)}` : undefined;
  }
  if (input !== undefined) return undefined;
  if (FILE_TOOL.test(program)) {
    if (!args.every(isOurs)) return undefined;
    return shellJoin(program === 'mkdir' ? unique([program, '-p', ...args]) : words);
  }
  const line = words.join(' ');
  const isScript = program === 'python' && PREPARING_SCRIPT.test(posix.basename(args[0] ?? ''));
  const fillsDatabase = DATABASE_TOOL.test(line) || isScript;
  const isWanted =
    BUILD_STEP.test(line) || (fillsDatabase && (hasServers || /^(alembic|flask)$/.test(program)));
  return isWanted ? shellJoin(program === 'django' ? ['python', '-m', ...words] : words) : undefined;
}

/** In the workspace or the temp folder, and not a place for reports. */
function isOurs(path: string): boolean {
  return !/^(\/(?!tmp\/)|~|\$)|\*|(^|\/)\.?(coverage|htmlcov|junit|(test[-_])?(reports|results)|artifacts)\b/.test(
    path,
  );
}
