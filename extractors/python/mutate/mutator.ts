import type { EnvironmentRecord } from '../../../dataset/schema/repository.js';
import type { Environment } from '../../../runtime/runtime.js';
import type { Mutator } from '../../seam/mutation.js';
import { runVariants } from '../pytest/variants.js';
import { readMutations } from './mutations.js';

export function pythonMutator(environment: Environment, record: EnvironmentRecord): Mutator {
  return { read: readMutations, run: (tree, request) => runVariants(environment, record, tree, request) };
}
