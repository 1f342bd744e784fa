import { expect, test } from 'vitest';
import type { StoredSettings } from '../../../../dataset/schema/environment.js';
import type { RunRequest } from '../../../../extractors/seam/test-run.js';
import type { ProcessRequest, TestLauncher } from '../../../../extractors/shared/runner/launcher.js';
import { testRunner } from '../../../../extractors/shared/runner/runner.js';
import type { Environment, Sandbox } from '../../../../runtime/runtime.js';
import { textFile } from '../../../../tree/tree.js';

const limits = { runSeconds: 60, testSeconds: 7 };

/** Runs a suite of no language, through a launcher with only the required parts. Each id says how its test ends. */
async function runSuite(ids: string[] | undefined, request: Partial<RunRequest> = {}) {
  const requests: ProcessRequest[] = [];
  const launcher: TestLauncher = {
    settings: { overrides: {} } as StoredSettings,
    isUntrusted: false,
    files: async () => new Map(),
    command(asked) {
      requests.push(structuredClone(asked));
      return { argv: ['tests'], cwd: '.', files: new Map() };
    },
    secondsOfHang: Number,
  };
  function report(): Map<string, string> {
    const events: object[] = ids ? [{ event: 'collected', ids }] : [];
    const files = new Map<string, string>();
    for (const id of ids?.filter((each) => !requests.at(-1)?.skip?.includes(each)) ?? []) {
      events.push({ event: 'begin', id });
      if (id.includes('hangs')) files.set('hang', '7');
      if (/hangs|crashes/.test(id)) break;
      const problem = id.includes('fails') ? { type: 'Error', message: 'in /box/workspace/a.js' } : null;
      events.push({ event: 'result', id, outcome: problem ? 'failed' : 'passed', seconds: 0, problem });
    }
    return files.set('tests', `${events.map((event) => JSON.stringify(event)).join('\n')}\n{"event": "res`);
  }
  const sandbox: Partial<Sandbox> = {
    root: '/box',
    prefix: '/env',
    write: async () => {},
    run: async () => ({ status: 'exited', exitCode: 3, output: 'first\nlast\n', seconds: 1 }),
    read: async () => new Map([...report()].map(([name, text]) => [name, textFile(text)])),
  };
  const environment: Pick<Environment, 'withSandbox'> = {
    withSandbox: (_, work) => work(sandbox as Sandbox),
  };
  const run = await testRunner(environment as Environment, launcher).run(new Map(), { limits, ...request });
  return { run, requests };
}

test('a hang and a crash each cost one test, and the next process runs only what is left', async () => {
  const { run, requests } = await runSuite(['a::passes', 'a::hangs', 'a::crashes', 'a::fails']);
  expect(run).toMatchObject({ status: 'finished', seconds: 3 });
  expect(Object.fromEntries(run.results)).toMatchObject({
    'a::passes': { outcome: 'passed' },
    'a::hangs': { outcome: 'error', seconds: 7, problem: { type: 'Hang' } },
    'a::crashes': { outcome: 'error', problem: { type: 'Crash' } },
    'a::fails': { outcome: 'failed', problem: { message: 'in <workspace>/a.js' } },
  });
  expect(requests.map(({ skip }) => skip?.length)).toEqual([0, 0, 2, 3]);
});

test.each([{ stopAtHang: true }, { stopAfterFailures: 1 }])(
  "%j starts no process after the hang's second try",
  async (request) => {
    const { run, requests } = await runSuite(['a::hangs', 'a::passes'], request);
    expect([run.status, [...run.results.keys()], requests.length]).toEqual(['finished', ['a::hangs'], 2]);
  },
);

test('a run gives up on crashes sooner than the traced run does', async () => {
  const ids = Array.from({ length: 20 }, (_, index) => `a::crashes[${index}]`);
  expect((await runSuite(ids)).run).toMatchObject({ status: 'timed-out', results: { size: 13 } });
  expect((await runSuite(ids, { trace: true })).run).toMatchObject({
    status: 'finished',
    results: { size: 20 },
  });
});

test('a process that reports nothing has crashed, and its last line is quoted', async () => {
  const { run } = await runSuite(undefined);
  expect(run).toMatchObject({ status: 'crashed', problem: { type: 'Crash', message: 'last' } });
});
