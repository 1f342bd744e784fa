import { posix } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../../../runtime/runtime.js';
import { applyEdits, nestTree, type Tree, textFile } from '../../../tree/tree.js';
import type { MutationRequest, MutationResult, MutationRun } from '../../seam/mutation.js';
import { probeCommand, probeFiles, readEvents } from '../sandbox/probe.js';
import { scrubber, WORKSPACE_FOLDER, workspaceVariables } from '../sandbox/workspace.js';
import type { PythonEnvironment } from '../settings/schema.js';
import { jobFiles } from './invocation.js';

const INPUT_FOLDER = 'variants';
const OUTPUT_FOLDER = 'output';

const verdictSchema = z.object({
  index: z.int(),
  status: z.enum(['passed', 'failed', 'hung', 'invalid', 'unknown']),
  seconds: z.number(),
});

/** Tests all variants with one sandbox and one start of Python. */
export async function runVariants(
  environment: Environment,
  { settings, generated }: PythonEnvironment,
  tree: Tree,
  request: MutationRequest,
): Promise<MutationRun> {
  const { variants, tests, limits } = request;
  const files = applyEdits(
    nestTree(WORKSPACE_FOLDER, applyEdits(generated, tree)),
    nestTree(INPUT_FOLDER, inputFiles(request)),
    await probeFiles(),
  );
  return environment.withSandbox({ shared: true }, async (sandbox) => {
    const { root } = sandbox;
    const workspace = `${root}/${WORKSPACE_FOLDER}`;
    const paths = { root, workspace, output: `${root}/${OUTPUT_FOLDER}`, bytecodeCache: `${root}/cache` };
    await sandbox.write(applyEdits(files, jobFiles(settings, { limits, only: tests }, paths, tree)));
    const exit = await sandbox.run({
      argv: probeCommand(sandbox, 'variants', `${root}/${INPUT_FOLDER}`),
      cwd: posix.join(WORKSPACE_FOLDER, settings.pytest.cwd),
      env: workspaceVariables(settings, workspace),
      timeoutMs: Math.min(limits.runSeconds * 1000 * (variants.length + 1), 2 ** 31 - 1),
    });

    const results = variants.map((): MutationResult => ({ status: 'unknown', seconds: 0 }));
    const verdicts = (await sandbox.read(`${INPUT_FOLDER}/out`)).get('verdicts');
    for (const { index, ...result } of readEvents(verdicts, verdictSchema)) results[index] = result;
    const scrub = scrubber(settings, {
      '<workspace>': workspace,
      '<env>': sandbox.prefix,
      '<sandbox>': root,
    });
    return { results, log: results.some(({ status }) => status === 'unknown') ? scrub(exit.output) : '' };
  });
}

function inputFiles({ variants, processorSeconds }: MutationRequest): Tree {
  const plan = {
    processor_limit: processorSeconds,
    variants: variants.map(({ edits, reaching }) => ({ files: [...edits.keys()], reaching })),
  };
  // A file that the plan lists and the variant's folder lacks is deleted.
  const folders = variants.map(({ edits }, index) => nestTree(String(index), applyEdits(new Map(), edits)));
  return applyEdits(new Map([['plan.json', textFile(JSON.stringify(plan))]]), ...folders);
}
