import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { openDataset } from '../../dataset/read/dataset.js';
import { cli, cliJson, cliVariables, newFolder } from '../support/cli.js';
import { exampleDataset } from '../support/example-dataset.js';
import { idOf, madeUpDataset, madeUpTask } from '../support/many-tasks.js';
import { edited, gradedRun } from './graded-run.js';
import { hasChromium, report, sees, useBrowser } from './page.js';

const [A, B, C] = [idOf('a'), idOf('b'), idOf('c')];
const sized = (lines: number) => ({ lines, code_lines: lines, files: 1 });
const titles = (page: Page) => page.locator('.tasks tbody a').allTextContents();

function threeTasks(): Promise<string> {
  return madeUpDataset([
    madeUpTask(A, { title: 'Area', size: sized(90) }),
    madeUpTask(B, { title: 'Bounds', size: sized(400), flags: ['weak-tests'] }),
    madeUpTask(C, { title: 'Centre', size: sized(35) }),
  ]);
}

test('a run that is not graded is refused, and nothing is written', async () => {
  const dir = await threeTasks();
  const { exitCode, stderr } = await cli(['report', '--dataset', dir, '--run', newFolder()]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('There is no report.json')]);
  expect(existsSync(join(dir, 'report.html'))).toBe(false);
});

test("--out replaces an earlier report, and never a run's results", async () => {
  const [dir, run] = [await threeTasks(), gradedRun('one', { [A]: null })];
  const [results, page] = [join(run, 'report.json'), join(run, 'page')];
  const stored = readFileSync(results, 'utf8');
  const { exitCode, stderr } = await cli(['report', '--dataset', dir, '--run', run, '--out', results]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('is not a web page')]);
  expect(readFileSync(results, 'utf8')).toBe(stored);
  writeFileSync(page, '<!doctype html>');
  expect(await cliJson(['report', '--dataset', dir, '--out', page])).toMatchObject({ tasks: 3 });
});

test('a run brings its dataset, and one of another dataset is named', async () => {
  const [own, other] = [await threeTasks(), await threeTasks()];
  const [first, second] = [own, other].map((dataset) =>
    edited(gradedRun('run', { [A]: null }), (report) => Object.assign(report, { dataset })),
  );
  const mismatch = `was graded on the dataset in ${other}, not on ${own}.`;
  const { stdout, stderr } = await cli(['report', '--json', '--run', first, second]);
  expect([JSON.parse(stdout).file, stderr]).toEqual([join(own, 'report.html'), `warning: run ${mismatch}`]);
  expect(await cli(['calibrate', first])).toMatchObject({ exitCode: 0 });
  expect((await cli(['calibrate', second, '--dataset', own])).stderr).toContain(mismatch);
  expect((await cli(['compare', first, second])).stderr).toContain(mismatch);
});

describe.skipIf(!hasChromium)('in a browser', () => {
  const open = useBrowser();

  test("shows the example's funnel and every part of a task, within a narrow screen", async () => {
    const dir = join(newFolder(), 'dataset');
    cpSync(await exampleDataset(), dir, { recursive: true });
    const dataset = await openDataset(dir);
    const tasks = await dataset.tasks();
    const page = await open(await report(dir), { width: 380 });
    const overflow = () => page.evaluate('document.documentElement.scrollWidth - innerWidth');
    expect(await page.locator('.funnel .number').nth(1).textContent()).toBe(`${tasks.length}`);
    expect(await page.locator('.chart rect').count()).toBeGreaterThan(0);
    expect(await overflow()).toBe(0);

    await page.getByRole('link', { name: 'Tasks' }).click();
    await page.locator('.tasks tbody tr').first().click();
    const [{ removed, fail_to_pass, gates }] = tasks;
    const sections = {
      Statement: 'fuzzy-1',
      Patch: removed[0].file,
      'Hidden tests': fail_to_pass[0].replace(/.*::|\[.*/g, ''),
      Structure: removed[0].reason,
      Gates: gates.gold.summary ?? '',
    };
    for (const [name, text] of Object.entries(sections)) {
      await page.locator('.task .tabs').getByRole('button', { name }).click();
      await sees(page, text);
      expect(await overflow()).toBe(0);
    }
  });

  test('searches, filters and sorts, and leaves out what was not measured', async () => {
    const page = await open(`${await report(await threeTasks())}#tasks`);
    expect(await page.locator('.tasks th').allTextContents()).not.toContain('Strength');
    await page.getByRole('button', { name: 'Lines' }).click();
    expect(await titles(page)).toEqual(['Centre', 'Area', 'Bounds']);
    await page.getByLabel('Flag').selectOption('(not flagged)');
    expect(await titles(page)).toEqual(['Centre', 'Area']);
    await page.keyboard.press('/');
    await page.keyboard.type('area');
    expect(await titles(page)).toEqual(['Area']);
  });

  test('marks made from the keyboard survive a reload, and the commands record them', async () => {
    const dir = await threeTasks();
    writeFileSync(join(dir, 'curation.yaml'), `tasks:\n  ${C}: reject\n`);
    const why = `--it's "vague" $(echo x) \`y\`!`;
    const page = await open(`${await report(dir)}#tasks`);
    await page.keyboard.type(`jajrw${why}\nju`);
    await page.reload();
    await page.getByRole('link', { name: 'Marks 3' }).click();

    const commands = await page.locator('.commands').innerText();
    await execa('sh', ['-ec', commands], { cwd: newFolder(), env: cliVariables() });
    const decisions = (await (await openDataset(dir)).summaries()).map(({ decision }) => decision);
    expect(decisions).toMatchObject([{ decision: 'accept' }, { decision: 'reject', why }, null]);
    await report(dir);
    await page.reload();
    await sees(page, 'No marks to record');
  });

  test('compares runs', async () => {
    const runs = [
      gradedRun('one', { [A]: null, [B]: null, [C]: 'off by one' }, { model: 'large' }),
      gradedRun('two', { [A]: 'no area', [B]: null, [idOf('gone')]: null }, { model: 'small' }),
    ];
    const page = await open(`${await report(await threeTasks(), '--run', runs[0], '--run', runs[1])}#runs`);
    const cells = (title: string) => page.locator('.card', { hasText: title }).locator('td').allInnerTexts();
    expect(await cells('Scores')).toContain('67% 33%–83%');
    expect(await cells('Head to head')).toEqual([
      ...['one', 'two', '1', 'none', '1'],
      expect.stringMatching(/^-50.0 points .* within noise; about 22 tasks would settle it$/),
    ]);
    expect(await cells('Settings that differ')).toEqual(['model', 'large', 'small']);
    await sees(page, 'wrong-result');
    await sees(page, 'tasks that are not in this report: 1');
  });

  test('shows what a run cost, its rewards, and the attempts that need reading', async () => {
    const usage = { cost_usd: 0.5, input_tokens: 9000, output_tokens: 1000, seconds: 75 };
    const run = edited(gradedRun('one', { [A]: null, [B]: 'no bounds' }), ({ results }) => {
      Object.assign(results[0], { usage, reward: 1, agreement: 0.25, suspicious: ['It is a table.'] });
      Object.assign(results[1], { usage, reward: 0.5, excused: ['test_dice'] });
    });
    const page = await open(`${await report(await threeTasks(), '--run', run)}#runs`, { width: 390 });
    const cells = (title: string) => page.locator('.card', { hasText: title }).locator('td').allInnerTexts();
    expect(await cells('Scores')).toContain('0.75');
    expect(await cells('Per resolved')).toEqual([
      'one',
      '$1.00',
      '$1.00',
      '$0.50',
      '9,000',
      '1,000',
      '1 min 15 s',
    ]);
    expect(await page.evaluate('document.documentElement.scrollWidth - innerWidth')).toBe(0);
    await sees(page, 'test_dice');
    await page.getByRole('link', { name: 'Area' }).click();
    await page.locator('.task .tabs').getByRole('button', { name: 'Attempts' }).click();
    await sees(page, 'It is a table.');
    await sees(
      page,
      'reward 1.00 · agrees with the reference on 25% of fresh inputs · $0.50 · 10,000 tokens',
    );
  });

  test('text from a repository or an agent stays text, even with the content policy off', async () => {
    const trap = '</script><!--<script><img src=x onerror="window.ran=1">';
    const docstring = `${trap}\n\n![a](x) [b](javascript:window.ran=1)\n\n\`\`\`python\n"""${trap}"""\n\`\`\`\n`;
    const patch = Buffer.from(`--- a/${trap}\n+++ b/${trap}\n@@ -1 +1 @@ ${trap}\n-a\n+"""${trap}"""\n`);
    const nodes = [trap, 'constructor'].map((id) => ({ id, written: true }));
    const survivors = [{ file: trap, line: 1, kind: trap, diff: `-a\n+${trap}` }];
    const task = madeUpTask(
      A,
      {
        ...{ title: trap, flags: [trap], gates: { [trap]: { status: 'passed', summary: trap } } },
        strength: { mutants: 2, killed: 1, score: 0.5, line_coverage: 1, survivors },
        difficulty: { stratum: 'S1', edges: 1, graph: { nodes, edges: [[trap, 'constructor']] } },
      },
      { specs: { full: docstring }, goldPatch: patch, testsPatch: patch, logs: { 'a.log': trap } },
    );
    const run = gradedRun('<img src=x onerror=ran=1>', { [A]: trap });
    const page = await open(await report(await madeUpDataset([task]), '--run', run), { bypassCSP: true });
    const intruders = () => page.locator('#page :is(img, script, a:not([href^="#"]))').count();
    expect(await page.locator('.chart').count()).toBe(3);

    await page.getByRole('link', { name: 'Runs' }).click();
    await sees(page, '<img src=x');
    await page.getByRole('link', { name: 'Tasks' }).click();
    await page.getByRole('link', { name: trap }).click();
    for (const key of '1234567') {
      await page.keyboard.press(key);
      await page.locator('.section').getByText(trap).first().waitFor({ state: 'attached' });
      expect(await intruders()).toBe(0);
    }
    expect(await page.evaluate('window.ran')).toBeUndefined();
  });
});
