import type { Task } from '../../../../dataset/schema/task.js';
import type { Submission } from '../../../../extractors/seam/grading.js';
import { applyEdits, type Tree, textFile } from '../../../../tree/tree.js';

type Files = Record<string, string>;

const treeOf = (files: Files): Tree =>
  new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)]));

export function submission(
  task: Partial<Task>,
  files: { before: Files; gold: Files; edits: Files },
): Submission {
  const before = treeOf(files.before);
  return {
    task: task as Task,
    before,
    solved: applyEdits(before, treeOf(files.gold)),
    edits: treeOf(files.edits),
  };
}
