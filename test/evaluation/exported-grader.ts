import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { join as shellWords } from 'shlex';
import type { Result } from '../../evaluation/run/result.js';
import { GRADE_COMMAND } from '../../extractors/python/export/exporter.js';
import { writeTree } from '../../tree/disk.js';
import { exported, readRows, testbedOf } from '../export/shapes.js';
import { newFolder } from '../support/cli.js';

/** What both graders say of a prediction. */
export type Verdict = { resolved: number; reward: number | null | undefined };

export function verdictOf({ status, reward }: Result): Verdict {
  return { resolved: Number(status === 'resolved'), reward };
}

/** Grades patches as a container of the task's image would, but on this machine. */
export async function exportedGrader(dataset: string) {
  const { dir } = await exported(dataset, 'swebench');
  const rows = readRows(dir, 'tasks.jsonl');
  const prefix = join(newFolder(), 'env');
  await execa('sh', ['install.sh', prefix], { cwd: join(dir, 'images', rows[0].instance_id, 'install') });

  return async (id: string, patch: string, env: Record<string, string> = {}) => {
    const [context, testbed, rewardFile] = [
      join(dir, 'images', id),
      newFolder(),
      join(newFolder(), 'reward.json'),
    ];
    await writeTree(testbed, await testbedOf(context));
    await execa('git', ['apply', '--allow-empty'], { cwd: testbed, input: `${patch}\n` });
    writeFileSync(rewardFile, 'null');
    const grader = shellWords([
      ...[join(prefix, 'bin/python'), '-E', '-s', '-B', join(context, 'grader/grade.py'), '--keep-user'],
      ...[
        '--workspace',
        testbed,
        '--original',
        join(context, 'workspace.tar.gz'),
        '--reward-file',
        rewardFile,
      ],
    ]);
    const input = rows.find((row) => row.instance_id === id).eval_script.replace(GRADE_COMMAND, () => grader);
    const { all } = await execa('bash', {
      input,
      env: { TMPDIR: newFolder(), ...env },
      reject: false,
      all: true,
    });
    const verdict: Verdict | undefined = /^=== reward /m.test(all)
      ? JSON.parse(readFileSync(rewardFile, 'utf8'))
      : undefined;
    return { verdict, ignored: all.match(/(?<=^\| Ignored the change to ).*/gm) ?? [], output: all };
  };
}
