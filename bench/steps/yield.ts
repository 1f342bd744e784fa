import { type Done, extract } from '../harness/featcarve.js';
import { type Row, table } from '../harness/markdown.js';
import { median } from '../harness/median.js';
import type { Bench, Findings } from '../harness/step.js';

function row(name: string, commit: string, done: readonly Done[]): Row {
  const sum = (measure: (repository: Done) => number): number =>
    done.reduce((total, repository) => total + measure(repository), 0);
  const tasks = done.flatMap((repository) => repository.tasks);
  const lines = tasks.filter(({ level }) => level === 1).map(({ size }) => size.lines);
  return [
    name,
    commit,
    sum(({ tests }) => tests.stable),
    sum(({ tests }) => tests.leftOut),
    sum(({ candidates }) => candidates.filter(({ verdict }) => verdict !== 'left-alone').length),
    lines.length,
    lines.length > 0 ? median(lines) : '',
    tasks.length - lines.length,
    Math.round(sum(({ seconds }) => seconds)),
  ];
}

function refusals(done: readonly Done[]): Row[] {
  const counts = new Map<string, number>();
  for (const { verdict, reason } of done.flatMap(({ candidates }) => candidates)) {
    if (verdict === 'refused' && reason) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  }
  return [...counts].sort(([, a], [, b]) => b - a);
}

/** Extracts the configured repositories. Pruning leaves the later steps exactly the tasks that are counted. */
export async function measureYield(bench: Bench): Promise<Findings> {
  const startedAt = performance.now();
  const results = await extract(
    ['--config', bench.config, '--out', bench.dataset, '--prune', '--force'],
    bench,
  );
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  const done = results.filter((result) => result.status === 'done');
  const failed = results.filter((result) => result.status === 'failed');
  return {
    sound: failed.length === 0,
    markdown: [
      table(
        [
          'Repository',
          'Commit',
          'Stable tests',
          'Left out',
          'Candidates',
          'Level-1 tasks',
          'Median lines',
          'Level-2 tasks',
          'Seconds',
        ],
        [...done.map((one) => row(one.repo, one.commit.slice(0, 8), [one])), row('All', '', done)],
      ),
      `The whole run took ${seconds} s with \`--jobs ${bench.jobs}\`.`,
      table(['Refused as', 'Candidates'], refusals(done)),
      table(
        ['Failed', 'Error'],
        failed.map(({ repo, error }) => [repo, error]),
      ),
    ],
  };
}
