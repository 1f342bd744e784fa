import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { TASK_FILES } from '../schema/layout.js';
import { type Task, taskSchema } from '../schema/task.js';

// `pass_to_pass` is most of a `task.json`, and a summary needs only its length. We write it one test a line,
// and a JSON string cannot hold a line break, so its lines can be counted without parsing them.

const LIST_START = '\n  "pass_to_pass": [\n';
const LIST_END = '\n  ]';

export interface Skimmed {
  /** With an empty `pass_to_pass`. */
  task: Task;
  passToPass: number;
}

/** Gives nothing for a file that is laid out otherwise or damaged: a full read copes with it, or says why not. */
export function skimTask(folder: string): Skimmed | undefined {
  try {
    // Waiting on each of thousands of small reads takes longer than the reads.
    const bytes = readFileSync(join(folder, TASK_FILES.record));
    const heading = bytes.indexOf(LIST_START);
    if (heading < 0) return undefined;
    const start = heading + LIST_START.length;
    const end = bytes.indexOf(LIST_END, start);
    if (end < 0) return undefined;
    const task = taskSchema.parse(JSON.parse(bytes.toString('utf8', 0, start) + bytes.toString('utf8', end)));
    if (task.id !== basename(folder)) return undefined;
    return { task, passToPass: countLines(bytes.toString('latin1', start, end)) };
  } catch {
    return undefined;
  }
}

function countLines(text: string): number {
  let lines = 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}
