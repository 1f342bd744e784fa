import { groupBy } from '../base/collections.js';
import { FeatcarveError } from '../base/errors.js';
import { projectKey } from '../dataset/files/variant-project.js';
import { type Dataset, openDataset, type TaskFilter } from '../dataset/read/dataset.js';
import type { Task } from '../dataset/schema/task.js';
import { allEnded, type Context, reporterFor, withContext } from '../execution/context.js';
import type { RunOptions, VerifyResult } from '../execution/options.js';
import { reopen } from '../execution/reopen.js';
import { storedGateRunner } from './verify/stored-gates.js';

export interface VerifyOptions extends RunOptions, TaskFilter {
  dataset: string;
}

type Verdict = VerifyResult['tasks'][number];

/** Runs the gates again on stored tasks, exactly as they are listed. Nothing is repaired or written. */
export async function verify(options: VerifyOptions): Promise<VerifyResult> {
  const dataset = await openDataset(options.dataset);
  const byRepository = groupBy(await dataset.tasks(options), projectKey);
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
  const opening = reopen(context, dataset, first).then((repository) => storedGateRunner(repository, tasks));

  let done = 0;
  const verifyTask = async (task: Task): Promise<Verdict> => {
    try {
      const runGates = await opening;
      report.count('verify', done, tasks.length);
      const gates = await context.inSlot(async () => runGates(await dataset.taskFiles(task)));
      // A task is not held to a gate that came after it was stored.
      const isSound = Object.entries(gates).every(
        ([name, { status }]) => status === 'passed' || (status === 'not-run' && !task.gates[name]),
      );
      return { id: task.id, status: isSound ? 'passed' : 'failed', gates };
    } catch (error) {
      if (!(error instanceof FeatcarveError)) throw error;
      return { id: task.id, status: 'error', gates: {}, error: error.message };
    } finally {
      report.count('verify', ++done, tasks.length);
    }
  };
  return allEnded(tasks.map(verifyTask));
}
