import { FeatcarveError } from '../../base/errors.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import type { Tree } from '../../tree/tree.js';
import type { AttemptDiagnosis } from '../run/result.js';

type Check = AttemptDiagnosis['checks'][number];

const KEPT_CHARACTERS = 4000;

/** Runs the user's own command on a solution, in a sandbox: linters load code and settings from what they read. */
export async function runCheck(
  { project, limits }: ReopenedRepository,
  tree: Tree,
  command: string,
): Promise<Check> {
  try {
    const result = await project.exec(tree, {
      argv: ['/bin/sh', '-c', command],
      timeoutMs: limits.runSeconds * 1000,
    });
    const output = result.output.slice(-KEPT_CHARACTERS);
    if (result.status === 'timed-out') return { command, status: 'timeout', output };
    return { command, status: result.exitCode === 0 ? 'passed' : 'failed', output };
  } catch (error) {
    if (!(error instanceof FeatcarveError)) throw error;
    return { command, status: 'error', output: error.message };
  }
}
