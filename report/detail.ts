import type { TaskFiles } from '../dataset/schema/task.js';
import type { Detail } from './data.js';
import type { IndexedRun } from './runs.js';

/** Of a log, which can run to megabytes: the first failure, and the totals. */
const LOG_HEAD = 1500;
const LOG_TAIL = 500;

export function taskDetail(files: TaskFiles, runs: readonly IndexedRun[]): Detail {
  const { id, fail_to_pass, hidden_pass_to_pass, excluded, removed, gates, strength, difficulty } =
    files.task;
  return {
    ...{ fail_to_pass, hidden_pass_to_pass, excluded, removed, gates, strength },
    statement_by: files.task.statement_by ?? 'generated',
    specs: files.specs,
    facts: files.facts.map(({ kind, level, text }) => ({ kind, level, text })),
    goldPatch: files.goldPatch.toString(),
    testsPatch: files.testsPatch.toString(),
    logs: Object.fromEntries(Object.entries(files.logs).map(([name, log]) => [name, clip(log)])),
    graph: difficulty?.graph ?? null,
    attempts: runs.flatMap(({ name, byTask }) =>
      (byTask.get(id) ?? []).map((result) => ({ run: name, result })),
    ),
  };
}

function clip(log: string): string {
  if (log.length <= LOG_HEAD + LOG_TAIL) return log;
  const head = log.slice(0, LOG_HEAD).replace(/\n.*$/, '');
  const tail = log.slice(-LOG_TAIL).replace(/^.*\n/, '');
  return `${head}\n\n[… the whole log is in the task's folder …]\n\n${tail}`;
}
