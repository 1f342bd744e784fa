import { z } from 'zod';
import { groupBy } from '../collections.js';
import { type Dataset, openDataset, type TaskFilter } from '../dataset/dataset.js';
import { taskDigest } from '../dataset/identity.js';
import type { Task, TaskFiles } from '../dataset/task.js';
import { taskTrees } from '../dataset/workspace.js';
import { FeatcarveError } from '../errors.js';
import type { Codebase } from '../extractors/codebase.js';
import { allEnded, type Context, reporterFor, withContext } from './context.js';
import { judgeFailToPass, runWithoutFeature } from './gates/fail-to-pass.js';
import { findUnrestored, judgeGold, runOnSource } from './gates/gold.js';
import { judgePassToPass, runWorkspace } from './gates/pass-to-pass.js';
import { checkStubs } from './gates/stub.js';
import { hiddenTests, type TestLists } from './gates/trial.js';
import type { RunOptions, VerifyResult } from './options.js';
import { type Reopened, reopen } from './stored.js';

export interface VerifyOptions extends RunOptions, TaskFilter {
  dataset: string;
}

type Verdict = VerifyResult['tasks'][number];

const stubEvidence = z
  .object({ required: z.int().catch(1), kept_real: z.array(z.string()).catch([]) })
  .catch({ required: 1, kept_real: [] });

/** Runs the gates again on stored tasks, exactly as they are listed. Nothing is repaired or written. */
export async function verify(options: VerifyOptions): Promise<VerifyResult> {
  const dataset = await openDataset(options.dataset);
  const byRepository = groupBy(await dataset.tasks(options), ({ repo }) => repo.dir);
  return withContext(options, async (context) => {
    const verdicts: Verdict[] = [];
    for (const tasks of byRepository.values())
      verdicts.push(...(await verifyRepository(context, dataset, tasks)));
    return { tasks: verdicts };
  });
}

async function verifyRepository(
  context: Context,
  dataset: Dataset,
  tasks: readonly Task[],
): Promise<Verdict[]> {
  const [first] = tasks;
  if (!first) return [];
  const report = reporterFor(first.repo.name, context.options);
  const opening = reopen(context, dataset, first.repo).then(async (repository) => {
    const suite = {
      tests: [...new Set(tasks.flatMap((task) => [...task.fail_to_pass, ...task.pass_to_pass]))],
      ranFiles: new Set(tasks.flatMap(({ removed }) => removed.map(({ file }) => file))),
    };
    return { ...repository, codebase: await repository.project.readCodebase(repository.files.source, suite) };
  });

  let done = 0;
  const verifyTask = async (task: Task): Promise<Verdict> => {
    try {
      const repository = await opening;
      report.count('verify', done, tasks.length);
      const gates = await context.inSlot(async () => runGates(repository, await dataset.taskFiles(task)));
      return {
        id: task.id,
        status: Object.values(gates).every(({ status }) => status === 'passed') ? 'passed' : 'failed',
        gates,
      };
    } catch (error) {
      if (!(error instanceof FeatcarveError)) throw error;
      return { id: task.id, status: 'error', gates: {}, error: error.message };
    } finally {
      report.count('verify', ++done, tasks.length);
    }
  };
  return allEnded(tasks.map(verifyTask));
}

async function runGates(
  repository: Reopened & { codebase: Codebase },
  files: TaskFiles,
): Promise<Task['gates']> {
  const { task } = files;
  const { project, limits, codebase } = repository;
  const trial = { tests: project.tests, limits, trees: await taskTrees(repository.files, files) };
  const lists = listsOf(task);
  const visible = lists.visiblePassToPass;
  const listed = [...hiddenTests(lists), ...visible];
  const evidence = stubEvidence.parse(task.gates.stub);

  const stub = await checkStubs(trial, {
    codebase,
    functions: task.removed
      .filter(({ kind }) => kind === 'function' || kind === 'method')
      .map(({ file, name }) => `${file}::${name}`),
    kept: evidence.kept_real,
    failToPass: lists.failToPass,
    minTests: evidence.required,
  });
  return {
    pass_to_pass: judgePassToPass(visible, await runWorkspace(trial, visible, repository.unloadable)),
    fail_to_pass: judgeFailToPass(lists, await runWithoutFeature(trial, hiddenTests(lists))),
    stub: stub.gate,
    gold: judgeGold(listed, await runOnSource(trial, listed), await findUnrestored(trial, files)),
    ...(taskDigest(files) === task.digest
      ? {}
      : { digest: { status: 'failed', summary: 'its files were changed after it was verified' } }),
  };
}

function listsOf({ fail_to_pass, pass_to_pass, hidden_pass_to_pass }: Task): TestLists {
  const hidden = new Set(hidden_pass_to_pass);
  return {
    failToPass: fail_to_pass,
    hiddenPassToPass: hidden_pass_to_pass,
    visiblePassToPass: pass_to_pass.filter((test) => !hidden.has(test)),
  };
}
