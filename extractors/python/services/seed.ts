import { MachineError } from '../../../base/errors.js';
import type { Environment } from '../../../runtime/runtime.js';
import { nestTree, type Tree } from '../../../tree/tree.js';
import { checkServers, controlCommand, SERVICES_FOLDER, succeeded } from './control.js';
import { type Plan, planFiles } from './plan.js';

/**
 * Gives the empty databases that every sandbox starts from. They are made once, in a sandbox that runs no code
 * of the repository, and kept in memory, where no run can alter them.
 */
export function seedOf(environment: Environment, plan: Plan): () => Promise<Tree> {
  if (!plan.services.some(({ name }) => name === 'postgresql')) return async () => new Map();
  let seed: Promise<Tree> | undefined;
  return () =>
    (seed ??= makeSeed(environment, plan).catch((error: unknown) => {
      seed = undefined;
      throw error;
    }));
}

function makeSeed(environment: Environment, plan: Plan): Promise<Tree> {
  return environment.withSandbox({}, async (sandbox) => {
    await sandbox.write(nestTree(SERVICES_FOLDER, await planFiles(plan)));
    const result = checkServers(await sandbox.run({ argv: controlCommand(sandbox, 'seed'), cwd: '.' }));
    if (succeeded(result)) return sandbox.read(`${SERVICES_FOLDER}/out`);
    throw new MachineError(
      `PostgreSQL's databases could not be made: ${result.output.trim().split('\n').at(-1)}`,
    );
  });
}
