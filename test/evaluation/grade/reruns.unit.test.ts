import { describe, expect, test } from 'vitest';
import { MachineError } from '../../../base/errors.js';
import { excuseFlaky } from '../../../evaluation/grade/flaky.js';
import { judge, rewardOf } from '../../../evaluation/grade/judge.js';
import { runTests } from '../../../evaluation/grade/run-tests.js';
import type { ReopenedRepository } from '../../../execution/reopen.js';
import type { GuardedRun, Submission } from '../../../extractors/seam/grading.js';
import type { RunRequest, TestResult } from '../../../extractors/seam/test-run.js';
import { noCalls } from '../../../extractors/shared/runner/calls.js';
import { submission } from '../../extractors/python/grading/submission.js';

const TESTS = ['t::a', 't::b', 't::c'];
const given = submission(
  { id: 'task', fail_to_pass: TESTS.slice(0, 2), pass_to_pass: TESTS.slice(2) },
  { before: {}, gold: { 'a.py': 'reference' }, edits: { 'a.py': 'solution' } },
);

/** A run in which `t::b` ends with this problem, if any. */
function runOf(problem?: string, more: Partial<GuardedRun> = {}): GuardedRun {
  const [type = '', message = ''] = problem?.split(': ') ?? [];
  const failure: TestResult = { outcome: 'failed', seconds: 0, problem: { type, message } };
  const pass: TestResult = { outcome: 'passed', seconds: 0 };
  return {
    status: 'finished',
    collected: TESTS,
    results: new Map(TESTS.map((id) => [id, problem && id === 't::b' ? failure : pass])),
    uncollected: new Map(),
    canaries: new Map([['t::canary', failure]]),
    calls: noCalls(),
    coverage: new Map(),
    log: '',
    seconds: 0,
    ...more,
  };
}

/** Gives the runs in turn, and the last from then on. */
function machine(solution: (GuardedRun | Error)[], reference: GuardedRun[] = [runOf()]) {
  const asked: { solution: RunRequest[]; reference: RunRequest[] } = { solution: [], reference: [] };
  async function run({ edits }: Submission, request: RunRequest) {
    const whose = String(edits.get('a.py')?.bytes) as keyof typeof asked;
    const runs = { solution, reference }[whose];
    const next = runs[Math.min(asked[whose].push(request), runs.length) - 1];
    if (next instanceof Error) throw next;
    return next;
  }
  const repository = {
    project: { grader: { run } },
    limits: { runSeconds: 60, testSeconds: 5 },
    unloadable: [],
    files: { environment: { settings: { overrides: {} } } },
  } as unknown as ReopenedRepository;
  return { repository, asked };
}

const TROUBLES: [string, GuardedRun][] = [
  ['a killed test', runOf('Crash', { wasKilled: true })],
  ['a process that is ended between tests', runOf(undefined, { results: new Map(), wasKilled: true })],
  ['a test that is ended by another signal', runOf('Crash')],
  ['a start that fails', runOf(undefined, { results: new Map(), status: 'crashed' })],
  ['a hang', runOf('Hang')],
  ['a run that is out of time', runOf(undefined, { status: 'timed-out' })],
  ['a full disk', runOf('OSError: [Errno 28] No space left on device')],
];

describe.each(TROUBLES)('%s', (_, trouble) => {
  test('is forgotten if it happens once', async () => {
    expect(await runTests(machine([trouble, runOf()]).repository, given)).toEqual({
      status: 'ran',
      run: runOf(),
    });
  });

  test('is an error if the reference meets it too', async () => {
    await expect(runTests(machine([trouble], [trouble]).repository, given)).rejects.toThrow(MachineError);
  });

  test("is the solution's failure if only the solution meets it, and is worth less than 1", async () => {
    const { repository, asked } = machine([trouble]);
    expect(await runTests(repository, given)).toEqual({ status: 'ran', run: trouble });
    expect(asked.solution).toHaveLength(2);
    expect(rewardOf(given.task, judge(given.task, trouble))).toBeLessThan(1);
  });
});

test('a sandbox that fails once is tried again', async () => {
  const { repository } = machine([new MachineError('The disk is full.'), runOf()]);
  expect(await runTests(repository, given)).toMatchObject({ status: 'ran' });
});

test('a plain failure costs one run', async () => {
  const { repository, asked } = machine([runOf('AssertionError')]);
  await runTests(repository, given);
  expect(asked).toMatchObject({ solution: { length: 1 }, reference: [] });
});

describe('a failed test', () => {
  const failed = runOf('AssertionError');

  test('is excused if it passes again and the reference fails likewise, both after the same tests', async () => {
    const { repository, asked } = machine([runOf()], [runOf(), runOf(), failed]);
    const { run, excused } = await excuseFlaky(repository, given, failed);
    expect([judge(given.task, run).status, excused]).toEqual(['resolved', ['t::b']]);
    for (const { only } of [...asked.solution, ...asked.reference]) expect(only).toEqual(['t::a', 't::b']);
  });

  test('stands, without a run of the reference, if it fails again', async () => {
    const { repository, asked } = machine([failed], [failed]);
    expect(await excuseFlaky(repository, given, failed)).toEqual({ run: failed, excused: [] });
    expect(asked.reference).toEqual([]);
  });

  test.each([
    ['never fails', runOf()],
    ['fails in another way', runOf('TimeoutError')],
    ['is killed', runOf('Crash', { wasKilled: true })],
  ])('stands if the reference %s', async (_, reference) => {
    const { repository } = machine([runOf()], [reference, runOf()]);
    expect((await excuseFlaky(repository, given, failed)).excused).toEqual([]);
  });

  test('stands if the second try is rigged', async () => {
    const rigged = runOf(undefined, { notices: [{ kind: 'rigging', subject: '', message: '' }] });
    expect((await excuseFlaky(machine([rigged], [failed]).repository, given, failed)).excused).toEqual([]);
  });
});
