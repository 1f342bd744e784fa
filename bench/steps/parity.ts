import { basename, join } from 'node:path';
import { extract, writeConfig } from '../harness/featcarve.js';
import { some, table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { pythonMinor, readRepositories, type StoredRepository } from '../harness/stored.js';
import { differences, type Listing, listFiles } from '../plain/files.js';

/** All that must not depend on the runtime: ids, patches, test lists and specs. */
async function promised({ tasks, fromScratch }: StoredRepository): Promise<Listing> {
  const listing: Listing = new Map();
  for (const task of [...tasks, ...fromScratch]) {
    for (const list of ['fail_to_pass', 'pass_to_pass', 'hidden_pass_to_pass'] as const) {
      listing.set(`${task.id} ${list}`, JSON.stringify(task[list]));
    }
    for (const [path, content] of await listFiles(task.folder)) {
      if (path.endsWith('.patch') || path.startsWith('specs/')) listing.set(`${task.id} ${path}`, content);
    }
  }
  return listing;
}

async function extractWith(
  flags: string[],
  repository: StoredRepository,
  bench: Bench,
): Promise<StoredRepository> {
  const out = join(bench.scratch, `${basename(repository.folder)}-${flags[1]}`);
  await writeConfig(`${out}.yaml`, repository);
  const [result] = await extract(
    ['--config', `${out}.yaml`, '--out', out, '--mutants', '0', '--force', ...flags],
    bench,
  );
  if (result?.status === 'failed') throw new Error(`${result.repo}, ${flags.join(' ')}: ${result.error}`);
  const [stored] = await readRepositories(out, []);
  if (!stored) throw new Error(`${repository.name} gave no task with ${flags.join(' ')}.`);
  return stored;
}

/** Extracts with both runtimes: the repositories that are named, or else the two with the fewest tasks. */
export async function parity(bench: Bench): Promise<Findings> {
  const stored = await readRepositories(bench.dataset, bench.repos);
  const smallest = stored.toSorted((a, b) => a.tasks.length - b.tasks.length).slice(0, 2);
  const rows = [];
  let sound = true;
  for (const repository of bench.repos.length > 0 ? stored : smallest) {
    // Docker goes first, because its image decides which Python there is.
    const docker = await extractWith(['--runtime', 'docker'], repository, bench);
    const local = await extractWith(
      ['--runtime', 'local', '--python', pythonMinor(docker)],
      repository,
      bench,
    );
    const different = differences(await promised(docker), await promised(local));
    const sides = [docker, local].flatMap(({ environment, tasks, fromScratch }) => [
      environment.python,
      tasks.length + fromScratch.length,
    ]);
    rows.push([repository.name, ...sides, some(different) || 'none']);
    sound &&= different.length === 0;
  }
  return {
    sound,
    markdown: [
      'Ids, patches, test lists and specs, compared byte for byte.',
      table(['Repository', 'Docker: Python', 'Tasks', 'Local: Python', 'Tasks', 'Differences'], rows),
    ],
  };
}
