import { z } from 'zod';
import type { Environment } from '../../../runtime/runtime.js';
import { applyEdits, nestTree, textFile } from '../../../tree/tree.js';
import type { MutationRequest, MutationResult, Mutator } from '../../seam/mutation.js';
import { readEvents } from '../../shared/runner/events.js';
import type { TestLauncher } from '../../shared/runner/launcher.js';
import { withTestSandbox } from '../../shared/runner/test-sandbox.js';
import { pytestLauncher } from '../pytest/runner.js';
import { probeCommand } from '../sandbox/probe.js';
import type { PythonEnvironment } from '../settings/schema.js';
import { readMutations } from './mutations.js';

const INPUT_FOLDER = 'mutants';
/** The longest that a timer can wait. */
const MAX_SECONDS = Math.floor(2 ** 31 / 1000);

const verdictSchema = z.object({
  index: z.int(),
  status: z.enum(['passed', 'failed', 'hung', 'invalid', 'unknown']),
  seconds: z.number(),
});

/** Tests all mutants with one sandbox and one start of Python. */
export function pythonMutator(environment: Environment, record: PythonEnvironment): Mutator {
  return {
    read: readMutations,
    async run(tree, request) {
      const { mutants, tests, limits } = request;
      const runSeconds = Math.min(limits.runSeconds * (mutants.length + 1), MAX_SECONDS);
      const launcher = withMutants(pytestLauncher(record), request);
      const { output, printed, scrub } = await withTestSandbox(environment, launcher, tree, ({ launch }) =>
        launch({ limits: { ...limits, runSeconds }, only: tests }),
      );
      const results = mutants.map((): MutationResult => ({ status: 'unknown', seconds: 0 }));
      for (const { index, ...result } of readEvents(output.get('verdicts'), verdictSchema))
        results[index] = result;
      return { results, log: results.some(({ status }) => status === 'unknown') ? scrub(printed) : '' };
    },
  };
}

function withMutants(pytest: TestLauncher, { mutants, processorSeconds }: MutationRequest): TestLauncher {
  const plan = {
    processor_limit: processorSeconds,
    mutants: mutants.map(({ edits, reaching }) => ({ files: [...edits.keys()], reaching })),
  };
  // A file that the plan lists and the mutant's folder lacks is deleted.
  const folders = mutants.map(({ edits }, index) => nestTree(String(index), applyEdits(new Map(), edits)));
  const input = applyEdits(new Map([['plan.json', textFile(JSON.stringify(plan))]]), ...folders);
  return {
    ...pytest,
    files: async (tree) => applyEdits(await pytest.files(tree), nestTree(INPUT_FOLDER, input)),
    command: (request, paths, tree) => ({
      ...pytest.command(request, paths, tree),
      argv: probeCommand(paths, 'mutants', `${paths.root}/${INPUT_FOLDER}`),
    }),
  };
}
