import { groupBy } from '../../base/collections.js';
import { unlessDamaged } from '../../dataset/files/stored-file.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { Task } from '../../dataset/schema/task.js';
import { fileOfTest, type TestId } from '../../dataset/schema/test-id.js';
import type { AttemptDiagnosis } from '../run/result.js';

/** How much of each part of a task works. */
export async function scoreParts(
  dataset: Dataset,
  task: Task,
  passed: readonly TestId[],
): Promise<AttemptDiagnosis['parts']> {
  const [required, working] = [new Set(task.fail_to_pass), new Set(passed)];
  const contained = new Map<string, TestId[]>();
  for (const id of task.parts) {
    // A dataset may be handed on without some of its tasks.
    const part = await unlessDamaged(dataset.task(id));
    if (part) contained.set(id, part.fail_to_pass);
  }
  const byFile = groupBy(task.fail_to_pass, fileOfTest);
  if (contained.size === 0 && byFile.size < 2) return [];
  return [...(contained.size > 0 ? contained : byFile)]
    .map(([name, tests]) => ({
      name,
      passed: tests.filter((test) => working.has(test)).length,
      total: tests.filter((test) => required.has(test)).length,
    }))
    .filter(({ total }) => total > 0);
}
