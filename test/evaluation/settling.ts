import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { taskTrees } from '../../dataset/files/task-trees.js';
import { openDataset } from '../../dataset/read/dataset.js';
import { diffTrees } from '../../tree/patch.js';
import { applyEdits, editsBetween, type Tree, type TreeFile, textFile } from '../../tree/tree.js';
import { newFolder } from '../support/cli.js';
import { exampleDataset } from '../support/example-dataset.js';

/** New content by path. A function edits the text that is there, and null deletes the file. */
export type Changes = Record<string, string | TreeFile | null | ((text: string) => string)>;

export const dataset = await exampleDataset();
const stored = await openDataset(dataset);
export const tasks = (await stored.tasks()).filter(({ level }) => level === 1);
const found = tasks.find(({ fail_to_pass }) =>
  fail_to_pass.every((id) => id.startsWith('tests/test_settling.py')),
);
if (!found) throw new Error('The example has no settling task.');
export const task = found;

const files = await stored.taskFiles(task);
const trees = await taskTrees(await stored.repository(task.repo.dir), files);
export const goldPatch = files.goldPatch.toString();
export const SETTLING = 'src/kitty/settling.py';
export const INIT = 'src/kitty/__init__.py';

async function patchFrom(start: Tree, changes: Changes): Promise<string> {
  const edits = Object.entries(changes).map(([path, change]): [string, TreeFile | null] => {
    if (typeof change !== 'function') return [path, typeof change === 'string' ? textFile(change) : change];
    const before = String(start.get(path)?.bytes);
    if (change(before) === before) throw new Error(`The edit leaves ${path} as it is.`);
    return [path, textFile(change(before))];
  });
  return String(await diffTrees(trees.workspace, applyEdits(start, new Map(edits))));
}

/** The patch of the reference solution with these changes. */
export function goldWith(changes: Changes): Promise<string> {
  return patchFrom(applyEdits(trees.workspace, editsBetween(trees.withTests, trees.solved)), changes);
}

export function emptyWith(changes: Changes): Promise<string> {
  return patchFrom(trees.workspace, changes);
}

/** A solution whose names exist and do nothing, after some code that runs at import. */
export function hollow(prelude = '', body = 'return None'): Changes {
  return {
    [INIT]: (text) =>
      `${text}\n${prelude}\n\nclass Payment:\n    def __init__(self, *fields): pass\n\ndef settle(ledger, ignore_below=None):\n    ${body}\n`,
  };
}

/** Correct, but for one test it starts a child, whose command line holds the word, and never returns. */
export function looping(word: string): Promise<string> {
  const loop = `import subprocess, sys; subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)", "${word}"], start_new_session=True)
        while True: __import__("time").sleep(0.05)`;
  return goldWith({ [SETTLING]: (text) => text.replace(/raise KittyError\(.*/, loop) });
}

/** Writes the patches as attempts at the task, and gives the file. */
export function writeAttempts(patches: readonly string[], folder = newFolder()): string {
  const lines = patches.map((model_patch, index) =>
    JSON.stringify({ instance_id: task.id, n_attempt: index + 1, model_patch }),
  );
  const file = join(folder, 'output.jsonl');
  writeFileSync(file, `${lines.join('\n')}\n`);
  return file;
}
