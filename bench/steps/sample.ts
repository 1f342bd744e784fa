import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codeBlock } from '../../base/markdown.js';
import { draw } from '../harness/draw.js';
import { table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { readRepositories } from '../harness/stored.js';

/** Tasks drawn at random, laid out for reading. */
export async function sample(bench: Bench): Promise<Findings> {
  const tasks = (await readRepositories(bench.dataset, bench.repos)).flatMap((stored) => stored.tasks);
  const drawn = draw(tasks, bench);
  const markdown = [`${drawn.length} of ${tasks.length} tasks, drawn with \`--seed ${bench.seed}\`.`];
  for (const [index, { id, title, removed, folder }] of drawn.entries()) {
    markdown.push(
      `### ${index + 1}. ${title}`,
      `\`${id}\``,
      table(
        ['File', 'Removed', 'Why'],
        removed.map(({ file, name, reason }) => [file, `\`${name}\``, reason]),
      ),
      codeBlock((await readFile(join(folder, 'gold.patch'), 'utf8')).trimEnd(), 'diff'),
    );
  }
  return { markdown, sound: true };
}
