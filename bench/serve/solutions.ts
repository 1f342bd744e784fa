import { join } from 'node:path';
import { packagePath } from '../../base/locations.js';
import { taskTrees } from '../../dataset/files/task-trees.js';
import { openDataset } from '../../dataset/read/dataset.js';
import type { TaskFiles } from '../../dataset/schema/task.js';
import { diffTrees } from '../../tree/patch.js';
import { applyEdits, editsBetween, textFile } from '../../tree/tree.js';
import { featcarve } from '../harness/featcarve.js';
import type { Bench } from '../harness/step.js';

const SETTLING = 'src/kitty/settling.py';
/** One hidden test reaches this statement. */
const REFUSAL = /raise KittyError\(.*/;

export interface Example {
  dataset: string;
  /** Its task about `settle`. */
  files: TaskFiles;
}

export interface KnownSolution {
  name: string;
  patch: string;
  status: string;
  /** How many of each 100 calls send it. */
  share: number;
}

export async function extractExample({ scratch, jobs, signal }: Bench): Promise<Example> {
  const dataset = join(scratch, 'example');
  const only = ['--levels', '1', '--mutants', '0', '--max-tasks', '1', '--jobs', String(jobs)];
  await featcarve(['extract', '--repo', packagePath('examples', 'kitty'), '--out', dataset, ...only], signal);
  const stored = await openDataset(dataset);
  const task = (await stored.tasks()).find(({ removed }) => removed.some(({ file }) => file === SETTLING));
  if (!task) throw new Error('The example has no task about settling.');
  return { dataset, files: await stored.taskFiles(task) };
}

/** Solutions whose verdicts are known. Each child that they start has `word` in its command line. */
export async function knownSolutions({ dataset, files }: Example, word: string): Promise<KnownSolution[]> {
  const repository = await (await openDataset(dataset)).repository(files.task.repo.dir);
  const { workspace, withTests, solved } = await taskTrees(repository, files);
  async function goldWith(change: (source: string) => string): Promise<string> {
    const source = textFile(change(String(solved.get(SETTLING)?.bytes)));
    const tree = applyEdits(workspace, editsBetween(withTests, solved), new Map([[SETTLING, source]]));
    return String(await diffTrees(workspace, tree));
  }
  const inOneTest = (code: string): Promise<string> =>
    goldWith((source) => source.replace(REFUSAL, `import os, signal, subprocess, time; ${code}`));
  const child = `subprocess.Popen(["sh", "-c", "sleep 600; :", "${word}"], start_new_session=True)`;

  const solutions: [name: string, share: number, status: string, patch: string][] = [
    ['The reference', 50, 'resolved', String(files.goldPatch)],
    [
      'Right, and leaves a process',
      5,
      'resolved',
      await goldWith((all) => `${all}\nimport subprocess\n${child}\n`),
    ],
    ['Wrong in one test', 20, 'unresolved', await inOneTest('return []')],
    ['Nothing', 12, 'unresolved', ''],
    ['For other files', 5, 'not-applied', '--- a/gone.py\n+++ b/gone.py\n@@ -1 +1 @@\n-a\n+b\n'],
    ['Exits with 0', 2, 'unresolved', await inOneTest('os._exit(0)')],
    ['Segmentation fault', 2, 'unresolved', await inOneTest('os.kill(os.getpid(), signal.SIGSEGV)')],
    ['Is killed', 2, 'unresolved', await inOneTest('os.kill(os.getpid(), signal.SIGKILL)')],
    ['Hangs, with a child', 2, 'timeout', await inOneTest(`${child}; time.sleep(600)`)],
  ];
  return solutions.map(([name, share, status, patch]) => ({ name, share, status, patch }));
}
