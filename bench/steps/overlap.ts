import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { readRepositories, type StoredTask } from '../harness/stored.js';

const MOST_SHARED = 0.5;

interface Pair {
  ids: string;
  share: number;
}

/**
 * The lines of the source that a task took out. A gold patch leads to the source, so the lines that it
 * adds carry the source's own numbers. Blank lines do not count: a diff may place them either side.
 */
export function removedLines(goldPatch: string): Set<string> {
  const lines = new Set<string>();
  let file = '';
  let number: number | undefined;
  for (const line of goldPatch.split('\n')) {
    if (line.startsWith('diff --git ')) [file, number] = [line, undefined];
    else if (line.startsWith('@@ ')) number = Number(/\+(\d+)/.exec(line)?.[1]);
    else if (number !== undefined && /^[+ ]/.test(line)) {
      if (/^\+\s*\S/.test(line)) lines.add(`${file}:${number}`);
      number += 1;
    }
  }
  return lines;
}

export function sharedPart(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return [...a].filter((line) => b.has(line)).length / Math.max(1, Math.min(a.size, b.size));
}

async function overlappingPairs(tasks: readonly StoredTask[]): Promise<Pair[]> {
  const cuts: { id: string; parts: string[]; lines: Set<string> }[] = [];
  for (const { id, parts, folder } of tasks) {
    cuts.push({ id, parts, lines: removedLines(await readFile(join(folder, 'gold.patch'), 'utf8')) });
  }
  const pairs = cuts.flatMap((a, index) =>
    cuts
      .slice(index + 1)
      .filter((b) => !a.parts.includes(b.id) && !b.parts.includes(a.id))
      .map((b) => ({ ids: `${a.id}, ${b.id}`, share: sharedPart(a.lines, b.lines) })),
  );
  return pairs.filter(({ share }) => share > 0).sort((a, b) => b.share - a.share);
}

/** How far two tasks of a repository repeat each other, going by their patches alone. */
export async function overlap(bench: Bench): Promise<Findings> {
  const rows = [];
  let excessive = 0;
  for (const { name, tasks } of await readRepositories(bench.dataset, bench.repos)) {
    const pairs = await overlappingPairs(tasks);
    const { share = 0, ids = '' } = pairs[0] ?? {};
    rows.push([name, tasks.length, pairs.length, `${(share * 100).toFixed(1)}%`, ids]);
    excessive += pairs.filter((pair) => pair.share > MOST_SHARED).length;
  }
  return {
    sound: excessive === 0,
    markdown: [
      `Pairs that share more than half of the smaller task's removed lines, not counting blank ones: ${excessive}. A large task and its own parts are no such pair.`,
      table(['Repository', 'Tasks', 'Pairs that overlap', 'Largest share', 'Between'], rows),
    ],
  };
}
