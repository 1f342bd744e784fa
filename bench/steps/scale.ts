import { copyFile, mkdir, readdir, stat, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import type { Browser } from 'playwright-core';
import { type Dataset, openDataset } from '../../dataset/read/dataset.js';
import { MANIFEST, REPOSITORIES, REPOSITORY_FILES, TASK_FILES, TASKS } from '../../dataset/schema/layout.js';
import { launchChromium } from '../../test/support/chromium.js';
import { cliPath } from '../harness/featcarve.js';
import { type Row, table } from '../harness/markdown.js';
import { median } from '../harness/median.js';
import type { Bench, Findings } from '../harness/step.js';

const TASK_COUNT = 2000;

/** Writes a folder with a record of its own, and links to the rest of the original. Gives the record's size. */
async function copyWith(from: string, to: string, recordName: string, record: unknown): Promise<number> {
  await mkdir(to, { recursive: true });
  for (const name of await readdir(from)) {
    if (name !== recordName) await symlink(join(from, name), join(to, name));
  }
  const text = JSON.stringify(record, null, 2);
  await writeFile(join(to, recordName), text);
  return Buffer.byteLength(text);
}

/** Repeats the real tasks, each round under new owners. Gives the size of all the `task.json` files. */
async function multiply(source: Dataset, dir: string): Promise<number> {
  const [tasks, repositories] = [await source.tasks(), await source.repositories()];
  if (tasks.length === 0) throw new Error(`${source.dir} has no task to repeat.`);
  await copyFile(join(source.dir, MANIFEST), join(dir, MANIFEST));
  let bytes = 0;
  for (let round = 0; round * tasks.length < TASK_COUNT; round++) {
    const own = (name: string): string => `copy${round}-${name}`;
    for (const { dir: name, ...record } of repositories) {
      const [from, to] = [join(source.dir, REPOSITORIES, name), join(dir, REPOSITORIES, own(name))];
      await copyWith(from, to, REPOSITORY_FILES.record, { ...record, name: own(record.name) });
    }
    for (const task of tasks.slice(0, TASK_COUNT - round * tasks.length)) {
      const { id, feature_key, repo, overlaps, parts } = task;
      bytes += await copyWith(join(source.dir, TASKS, id), join(dir, TASKS, own(id)), TASK_FILES.record, {
        ...task,
        ...{ id: own(id), feature_key: own(feature_key), overlaps: overlaps.map(own), parts: parts.map(own) },
        repo: { ...repo, name: own(repo.name), dir: own(repo.dir) },
      });
    }
  }
  return bytes;
}

async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

/** In a new tab, until the whole file is read and the element is drawn. */
async function secondsToShow(browser: Browser, url: string, selector: string): Promise<number> {
  const page = await browser.newPage();
  const seconds = await secondsFor(async () => {
    await page.goto(url);
    await page.locator(selector).first().waitFor();
  });
  await page.close();
  return seconds;
}

/** Times the curator's commands and the report on a dataset of 2,000 tasks. */
export async function scale({ dataset, scratch, repeats, signal }: Bench): Promise<Findings> {
  const bytes = await multiply(await openDataset(dataset), scratch);
  const run = (...args: string[]): Promise<number> =>
    secondsFor(() =>
      execa(process.execPath, [cliPath, ...args, '--dataset', scratch], {
        cancelSignal: signal,
        stdout: 'ignore',
      }),
    );
  async function row(label: string, measure: () => Promise<number>, times = repeats): Promise<Row> {
    const seconds: number[] = [];
    while (seconds.length < times) seconds.push(await measure());
    return [label, times, median(seconds).toFixed(2), Math.max(...seconds).toFixed(2)];
  }

  const rows = [
    await row('`list`', () => run('list')),
    await row('`splits`', () => run('splits')),
    await row('`report`', () => run('report'), 1),
  ];
  const file = join(scratch, 'report.html');
  const { href } = pathToFileURL(file);
  const last = (await (await openDataset(scratch)).ids()).at(-1);
  const browser = await launchChromium();
  try {
    rows.push(await row('Opening the report', () => secondsToShow(browser, href, '.chart svg')));
    rows.push(
      await row('Opening it at its last task', () =>
        secondsToShow(browser, `${href}#tasks/${last}`, '.prose'),
      ),
    );
  } finally {
    await browser.close();
  }
  const megabytes = (size: number): string => `${Math.round(size / 1e6)} MB`;
  return {
    sound: true,
    markdown: [
      `The dataset's tasks, repeated to make ${TASK_COUNT}. Their \`task.json\` files hold ${megabytes(bytes)} and are in the system's file cache. The report is ${megabytes((await stat(file)).size)}.`,
      table(['Step', 'Runs', 'Median seconds', 'Slowest'], rows),
    ],
  };
}
