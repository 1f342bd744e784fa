import { unique } from '../base/collections.js';
import { UsageError } from '../base/errors.js';
import { ONLY_FLAKY_TESTS } from '../dataset/curation/quarantine.js';
import type { Dataset, TaskFilter } from '../dataset/read/dataset.js';
import type { Task } from '../dataset/schema/task.js';
import type { ExportFormat } from './formats/format.js';

export interface OmittedTask {
  id: string;
  reason: string;
}

/** Divides the selected tasks into those that go into an export and those that cannot. */
export async function chooseTasks(
  dataset: Dataset,
  format: ExportFormat,
  filter: TaskFilter = {},
): Promise<{ tasks: Task[]; left_out: OmittedTask[] }> {
  const summaries = filter.ids?.length ? [] : await dataset.summaries(filter);
  const standings = new Map(summaries.map((summary) => [summary.id, summary]));

  async function reasonToOmit(task: Task): Promise<string | undefined> {
    const { decision, superseded_by } = standings.get(task.id) ?? {};
    if (decision?.decision === 'reject') return 'a curator rejected it';
    if (superseded_by) return 'a later commit has its feature';
    if (task.flags.includes(ONLY_FLAKY_TESTS)) return 'all of its fail-to-pass tests are quarantined';
    return format.refuse?.(await dataset.taskFiles(task));
  }

  const tasks: Task[] = [];
  const left_out: OmittedTask[] = [];
  for await (const task of dataset.eachTask(filter)) {
    const reason = await reasonToOmit(task);
    if (reason) left_out.push({ id: task.id, reason });
    else tasks.push(task);
  }
  if (tasks.length > 0) return { tasks, left_out };
  const reasons = unique(left_out.map(({ reason }) => reason)).join('; ') || 'none is selected';
  throw new UsageError(`There is no task to export: ${reasons}.\nChoose other tasks, or another format.`);
}
