import type { Environment } from '../../../runtime/runtime.js';
import type { Mutator } from '../../seam/mutation.js';
import { runVariants } from '../pytest/variants.js';
import type { PythonEnvironment } from '../settings/schema.js';
import { readMutations } from './mutations.js';

export function pythonMutator(environment: Environment, record: PythonEnvironment): Mutator {
  return { read: readMutations, run: (tree, request) => runVariants(environment, record, tree, request) };
}
