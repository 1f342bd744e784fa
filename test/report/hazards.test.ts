import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { packProject } from '../../dataset/files/variant-project.js';
import { openDataset, type TaskFilter } from '../../dataset/read/dataset.js';
import { calibrate } from '../../evaluation/calibrate/calibrate.js';
import { openRun } from '../../evaluation/run/open.js';
import { writeReport } from '../../report/report.js';
import { idOf, madeUpDataset, madeUpTask } from '../support/many-tasks.js';
import { repositoryFiles } from '../support/stored-task.js';
import { edited, gradedRun } from './graded-run.js';
import { hasChromium, sees, useBrowser } from './page.js';

const [A, B, C] = [idOf('a'), idOf('b'), idOf('c')];
const LONG = 'a_run_with_a_very_long_name_that_nobody_would_shorten_2024_06_01';

/** In this process, which is quicker than the command. */
async function report(dir: string, filter: TaskFilter = {}, runs: string[] = []): Promise<string> {
  const { file } = await writeReport(await openDataset(dir), {
    ...{ filter, runs: await Promise.all(runs.map(openRun)) },
    ...{ command: { start: 'curate', end: '' }, signal: new AbortController().signal },
  });
  return pathToFileURL(file).href;
}

const plainTasks = (ids = [A, B, C]) =>
  madeUpDataset(ids.map((id) => madeUpTask(id, { title: id.split('.')[2] })));
const decide = (dir: string, entry: string) =>
  writeFileSync(join(dir, 'curation.yaml'), `tasks:\n  ${entry}\n`);

async function commands(page: Page): Promise<string> {
  await page.getByRole('link', { name: /^Marks/ }).click();
  await page.locator('.card').first().waitFor();
  return (await page.locator('.commands').allInnerTexts()).join().replace(/ \\\n +/g, ' ');
}

async function visit(page: Page, url: string, id: string): Promise<void> {
  await page.goto(`${url}#tasks/${id}`);
  await page.locator('.task header').getByText(id).waitFor();
}

describe.skipIf(!hasChromium)('in a browser', () => {
  const open = useBrowser();

  test('typing never marks, and a reason outlasts a change of mark and a reload', async () => {
    const url = await report(await plainTasks());
    const page = await open(`${url}#tasks/${A}`);
    await page.keyboard.type('wjar rare\n');
    await page.getByLabel('Decision').focus();
    await page.keyboard.type('r\n');
    expect(await commands(page)).toBe('');
    await visit(page, url, A);
    await page.reload();
    await page.keyboard.type('ar');
    expect(await commands(page)).toBe(`curate reject --why 'jar rare' ${A}`);
  });

  test('marking in the order of decisions does not move the place', async () => {
    const dir = await plainTasks();
    decide(dir, `${A}: reject`);
    const page = await open(`${await report(dir)}#tasks`);
    await page.getByRole('button', { name: 'Decision' }).click();
    await page.keyboard.type('jjaja');
    expect(await commands(page)).toBe(`curate accept ${B} ${C}`);
  });

  test('the page, the search and the section are kept', async () => {
    const ids = Array.from({ length: 103 }, (_, index) => idOf(`t${100 + index}`));
    const page = await open(`${await report(await plainTasks([A, ...ids]))}#tasks`);
    await page.getByLabel('Search', { exact: true }).fill('.t');
    await page.getByRole('button', { name: 'Next' }).click();
    for (const leave of [() => page.goBack(), () => page.keyboard.press('Escape')]) {
      await page.getByRole('link', { name: 't201' }).click();
      await page.locator('.task .tabs').getByRole('button', { name: 'Gates' }).click();
      await page.reload();
      await sees(page, 'Verdict');
      await leave();
      await page.locator('.task').waitFor({ state: 'detached' });
      await sees(page, '103 tasks, page 2 of 2');
    }
  });

  test('the marks agree with curation.yaml, also in a filtered report', async () => {
    const dir = await plainTasks();
    const url = await report(dir);
    const page = await open(`${url}#tasks`);
    await page.keyboard.type('jawgood\njaja');
    await commands(page);
    await visit(page, url, C);
    await page.keyboard.type('u');
    expect(await commands(page)).toContain(`curate reset ${C}`);

    decide(dir, `${A}: reject`);
    await report(dir, { ids: [A] });
    await page.reload();
    expect(await commands(page)).toBe(`curate accept ${B}`);
    await page.getByRole('button', { name: 'Mark again' }).click();
    await sees(page, `curate accept --why good`);
    await page.goto(`${url}#tasks/${B}`);
    await sees(page, 'is in the dataset, but not in this report');
    await page.goto(`${url}#tasks/nothing`);
    await sees(page, 'No task has an id that starts with "nothing"');
    await page.goto(`${url}#tasks/${A.slice(0, -8)}`);
    await sees(page, A);
  });

  describe('a task with all that can be known of it', () => {
    let url: string;
    beforeAll(async () => {
      const partial = { solutions: 2, survivors: ['unused.py'] };
      const patches = { recallPatch: Buffer.alloc(0), controlPatch: Buffer.alloc(0) };
      const variant = madeUpTask(
        B,
        {
          ...{
            title: 'Surface',
            flags: ['weak-tests'],
            hidden_pass_to_pass: ['kept'],
            statement_by: 'model',
          },
          variant: { of: A, seed: 1, twists: [{ kind: 'separator', from: '","', to: '";"' }] },
          written: { first: '2020-01-01', median: '2021-02-03', last: '2024-01-01', commits: 3 },
          strength: { mutants: 9, killed: 3, score: 1 / 3, line_coverage: 1, survivors: [], partial },
        },
        {
          variant: { ...(await packProject(new Map(), repositoryFiles({}), [])), ...patches },
          specs: { full: 'It reads __dict__, *args and \\* &amp;.\n' },
        },
      );
      const dir = await madeUpDataset([madeUpTask(A), variant]);
      const run = edited(gradedRun(LONG, { [A]: 'no patch', [B]: 'wrong' }, { agent: 'codex' }), (graded) => {
        graded.results[0].status = 'not-applied';
        graded.results[1].diagnosis?.checks.push({ command: 'ruff check', status: 'failed', output: 'E501' });
        graded.pass_at_k = [{ k: 1, rate: 0, interval: [0, 1], tasks: 2 }];
      });
      await calibrate({ dataset: dir, runs: [run], stated: {} });
      url = await report(dir, {}, [run, gradedRun('short', { [B]: null })]);
    });

    test.each([390, 760, 1280])('shows it, and cuts nothing off, at %i px', async (width) => {
      const page = await open(url, { width });
      const cutOff = `[document.documentElement, ...document.querySelectorAll('.scroll, .section, .card')]
        .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.innerText)`;
      async function shows(...texts: string[]): Promise<void> {
        for (const text of texts) await sees(page, text);
        await expect.poll(() => page.evaluate(cutOff)).toEqual([]);
      }
      await shows('From candidates to tasks', 'MIT');
      await page.goto(`${url}#runs`);
      await shows(LONG, '0% at 1 (2 tasks)');
      await page.goto(`${url}#tasks`);
      await shows('2021-02-03', '0 of 1', 'not-applied', 'weak-tests');
      await visit(page, url, B);
      await shows(
        'It reads __dict__, *args and \\* &amp;.',
        'written by a model',
        'fewer than half',
        '3 commits',
      );
      const sections = {
        3: ['Must pass with and without it: 1 test'],
        4: ['separator'],
        6: ['unused.py'],
        7: ['full, no oracle', 'Tests that all attempts fail', 'ruff check'],
      };
      for (const [key, texts] of Object.entries(sections)) {
        await page.keyboard.press(key);
        await shows(...texts);
      }
      await page.locator('.task header').getByRole('link', { name: 'Area' }).click();
      await sees(page, A);
    });
  });
});
