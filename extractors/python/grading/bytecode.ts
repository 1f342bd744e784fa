import { digestOf } from '../../../base/fingerprint.js';
import type { Environment } from '../../../runtime/runtime.js';
import type { Tree } from '../../../tree/tree.js';
import type { RunRequest } from '../../seam/test-run.js';
import { runWithRestarts } from '../../shared/runner/runner.js';
import { withTestSandbox } from '../../shared/runner/test-sandbox.js';
import { OWN_BYTECODE, pytestLauncher } from '../pytest/runner.js';
import type { PythonEnvironment } from '../settings/schema.js';

/** Loads the tests and runs none. Each file that it gives is named after the SHA-256 of its source. */
export function compileTests(
  environment: Environment,
  record: PythonEnvironment,
  tree: Tree,
  { limits, skip, guard }: RunRequest,
): Promise<Tree> {
  const launcher = pytestLauncher(record, new Map());
  return withTestSandbox(environment, launcher, tree, async (sandbox) => {
    await runWithRestarts(sandbox, launcher, {
      limits,
      skip,
      guard,
      only: [],
      onlyListed: true,
      collectAll: true,
    });
    return sandbox.read(OWN_BYTECODE);
  });
}

/** Only the bytecode of files that the tree holds: that of the reference solution would give it away. */
export function bytecodeFor(tree: Tree, compiled: Tree): Tree {
  const sources = [...tree].filter(([path]) => path.endsWith('.py'));
  const present = new Set(sources.map(([, { bytes }]) => digestOf(bytes)));
  return new Map([...compiled].filter(([name]) => present.has(name.split('.', 1)[0] ?? '')));
}
