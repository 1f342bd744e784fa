import type { Gate } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { Codebase, DefinitionId } from '../../extractors/seam/codebase.js';
import { passed, type TestRun } from '../../extractors/seam/test-run.js';
import { applyEdits } from '../../tree/tree.js';
import { blame, type GateSetup } from './setup.js';

export interface Renaming {
  codebase: Codebase;
  /** The removed definitions that a solution is free to name. */
  helpers: readonly DefinitionId[];
}

/** Runs the hidden tests with the helpers renamed. Gives nothing if there are no helpers. */
export async function runRenamed(
  { tests, trees, limits }: GateSetup,
  { codebase, helpers }: Renaming,
  hidden: readonly TestId[],
): Promise<TestRun | undefined> {
  if (helpers.length === 0) return undefined;
  return tests.run(applyEdits(trees.solved, codebase.rename(new Set(helpers))), {
    limits,
    only: hidden,
    onlyListed: true,
  });
}

/** Shows that the tests demand no name but those of the interface. */
export function judgeRename(
  helpers: readonly DefinitionId[],
  hidden: readonly TestId[],
  run: TestRun | undefined,
): Gate {
  if (!run) return { status: 'passed', summary: 'every removed name is part of the interface', renamed: [] };
  if (run.status === 'timed-out')
    return { status: 'inconclusive', summary: 'the tests did not finish once the helpers were renamed' };
  const failing = hidden.filter((test) => !passed(run, test));
  return failing.length > 0
    ? {
        status: 'failed',
        ...blame(run, failing, 'did not pass once the helpers were renamed'),
        renamed: helpers,
      }
    : {
        status: 'passed',
        summary: `${hidden.length} hidden tests pass with ${helpers.length} helpers renamed`,
        renamed: helpers,
      };
}
