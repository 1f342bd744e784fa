import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Comparison, compare } from '../../evaluation/compare.js';
import { type Result, type Status, statusSchema } from '../../evaluation/run/result.js';
import { score } from '../../evaluation/score/scores.js';
import { cli, cliJson, newFolder } from '../support/cli.js';

/** Each letter is an attempt. An unresolved one passes one hidden test of two. */
function attempts(instance_id: string, letters: string, digest = 'same'): Result[] {
  const statuses: Record<string, Status> = { r: 'resolved', u: 'unresolved', e: 'error', m: 'missing' };
  return [...letters].map((letter, index) => {
    const passing = { r: 2, u: 1 }[letter] ?? 0;
    return {
      ...{ instance_id, n_attempt: index + 1, digest, status: statuses[letter], reason: null },
      fail_to_pass: { passed: ['x', 'y'].slice(0, passing), failed: ['x', 'y'].slice(passing) },
      pass_to_pass: { passed: 0, failed: [] },
      ...{
        ignored_files: [],
        failure_modes: {},
        diagnosis: null,
        oracle: null,
        claimed_finished: null,
        usage: null,
        seconds: 0,
      },
    };
  });
}

/** One attempt at each of as many tasks as there are letters. */
function once(letters: string, digest?: string): Result[] {
  return [...letters].flatMap((letter, index) => attempts(`task${index}`, letter, digest));
}

function writeRun(results: Result[], settings = {}): string {
  const folder = newFolder();
  const report = {
    ...{ format: 1, ...score(results), dataset_tasks: 100, claims: { made: 0, denied: 0 } },
    statuses: Object.fromEntries(statusSchema.options.map((status) => [status, 0])),
    by: { level: {}, repository: {}, stratum: {}, spec: {} },
    grading: { runtime: 'local', isolated: true, timeout: null, checks: [] },
    ...{ settings, warnings: [], results },
  };
  writeFileSync(join(folder, 'report.json'), JSON.stringify(report));
  return folder;
}

const near = (value: number): unknown => expect.closeTo(value, 4);

test('attempts are averaged within a task first, and errors count nowhere', () => {
  const scores = score([...attempts('a', 'ruuue'), ...attempts('b', 'r'), ...attempts('c', 'e')]);
  expect(scores).toMatchObject({
    tasks: 2,
    attempts: 5,
    resolved_rate: (0.25 + 1) / 2,
    pass_rate: (0.625 + 1) / 2,
  });
});

test('pass@k is the chance that k attempts hold a resolved one', () => {
  const { pass_at_k } = score([...attempts('a', 'uuru'), ...attempts('b', 'rr'), ...attempts('c', 'm')]);
  expect(pass_at_k).toMatchObject([
    { k: 1, rate: near(1.25 / 3), tasks: 3 },
    { k: 2, rate: near(1.5 / 3), tasks: 3 },
    { k: 3, rate: near(0.75 / 2), tasks: 2 },
    { k: 4, rate: near(1 / 2), tasks: 2 },
  ]);
});

test("intervals are Wilson's", () => {
  expect(score(once('rrrrruuuuu')).resolved_interval).toEqual([near(0.2366), near(0.7634)]);
  expect(score(once('uuuuuuuuuu')).resolved_interval).toEqual([0, near(0.2775)]);
});

test('compare pairs the shared tasks, and shows what differs', async () => {
  const before = writeRun(once('rruuue'), { agent: 'codex', spec: 'fuzzy-1' });
  const after = writeRun(once('rurrurr'), { agent: 'codex', spec: 'full', effort: 'high' });
  const { settings, pairs, warnings } = await cliJson<Comparison>(['compare', before, after]);
  expect(settings).toEqual({ spec: ['fuzzy-1', 'full'], effort: [null, 'high'] });
  expect(warnings).toEqual([]);
  expect(pairs).toMatchObject([
    {
      shared_tasks: 5,
      // Three wins and two losses in seven, with the two that are added: 1/7 ± 1.96 × √((5/7 − 1/49) / 7).
      resolved_rate: { difference: near(0.2), interval: [near(-0.4742), near(0.7599)], within_noise: true },
      flipped: [
        { instance_id: 'task1', baseline: 1, run: 0 },
        { instance_id: 'task2', baseline: 0, run: 1 },
        { instance_id: 'task3', baseline: 0, run: 1 },
      ],
    },
  ]);
});

test.each([
  ['uuu', 'rrr', true],
  ['rruu', 'rruu', true],
  ['u'.repeat(20), 'ru'.repeat(10), false],
])('from %s to %s is within noise: %s', async (before, after, within_noise) => {
  const { pairs } = await compare([writeRun(once(before)), writeRun(once(after))]);
  expect(pairs[0].resolved_rate).toMatchObject({ within_noise });
});

test('compare warns of a changed task, and says when nothing is shared', async () => {
  const runs = [once('r'), once('r', 'changed'), attempts('elsewhere', 'r')].map((results) =>
    writeRun(results),
  );
  const { stdout, stderr } = await cli(['compare', ...runs]);
  expect(stderr).toMatch(/warning: task0 is not the same task/);
  expect(stdout).toMatch(/within noise[\s\S]*share no graded task/);
});

test('compare needs two graded runs', async () => {
  await expect(compare([writeRun(once('r'))])).rejects.toThrow(/at least two/);
  await expect(compare([writeRun(once('r')), newFolder()])).rejects.toThrow(/no report.json/);
});

test.each([
  // 2.8² × (5/7 − 1/49) / 0.2² = 136.
  ['rruuu', 'rurru', 140],
  ['uuu', 'rrr', 6],
  ['ru', 'ur', null],
  ['u'.repeat(20), 'ru'.repeat(10), null],
])('from %s to %s, %s tasks would settle it', async (before, after, tasks_to_settle) => {
  const { pairs } = await compare([writeRun(once(before)), writeRun(once(after))]);
  expect(pairs[0].resolved_rate).toMatchObject({ tasks_to_settle });
});

test('compare shows what each run cost, and what it leaves out', async () => {
  const usage = { cost_usd: 1.5, input_tokens: 12_000, output_tokens: 300, seconds: 90 };
  const paid = once('ruuer').map((result, index) => ({ ...result, usage: index < 4 ? usage : null }));
  const unpriced = once('rrrur').map((result) => ({ ...result, usage: { cost_usd: 0, seconds: 5 } }));
  const runs = [writeRun(paid), writeRun(unpriced)];
  expect((await compare(runs)).runs.map(({ spending }) => spending)).toMatchObject([
    { cost_usd: 4.5, cost_per_resolved_usd: 4.5, per_attempt: usage, unpriced_attempts: 1 },
    { cost_usd: null, cost_per_resolved_usd: null, per_attempt: { input_tokens: null, seconds: 5 } },
  ]);
  const { stdout } = await cli(['compare', ...runs]);
  expect(stdout).toMatch(/\$4\.50 +\$4\.50 +\$1\.50 +12,000 +300 +1 min 30 s/);
  expect(stdout).toMatch(/leave out one attempt[\s\S]*within noise; about \d+ tasks would settle it/);
});
