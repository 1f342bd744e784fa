// biome-ignore-all lint/suspicious/noTemplateCurlyInString: an id quotes a computed title
import { describe, expect, test } from 'vitest';
import type { TestRun } from '../../../../extractors/seam/test-run.js';
import { typescriptRunner } from '../../../../extractors/typescript/runner/launcher.js';
import { RUNNER_NAMES, type RunnerName } from '../../../../extractors/typescript/settings/schema.js';
import { treeOf } from '../../../support/git-fixtures.js';
import { HEADERS, limits, useInstallations } from './suites.js';

const install = useInstallations();

const SOURCE = `const start = first();
function first() { return 0; }
function add(a, b) {
  if (a < 0) return start;
  return a + b;
}
const open = () => 'open', inChild = () => 'child';
module.exports = { add, open, inChild, later: async () => { await new Promise((end) => setTimeout(end, 5)); } };
`;

function project(runner: RunnerName, tests: Record<string, string>) {
  const files = Object.entries(tests).map(([name, code]) => [
    `test/${name}.test.js`,
    `${HEADERS[runner]} const lib = require('../lib.js');\n${code}`,
  ]);
  return treeOf({ 'package.json': '{}', 'lib.js': SOURCE, ...Object.fromEntries(files) });
}

function outcomes({ results, uncollected }: TestRun) {
  const all = [...uncollected, ...results];
  return Object.fromEntries(
    all.map(([id, { outcome, problem }]) => [
      id.slice(5),
      outcome === 'passed' ? outcome : `${outcome} ${problem?.type}`,
    ]),
  );
}

describe.each(RUNNER_NAMES)('%s', (runner) => {
  test('names each test after its call, and traces what it ran', async () => {
    const tree = project(runner, {
      a: `describe('never ends', () => { it('is lost', () => {}); throw new RangeError('no'); });`,
      b: `function check(n) { describe('of ' + n, () => { it('holds', () => { lib.add(n, n); }); }); }
describe('sums', () => {
  before(() => { lib.open(); });
  it('twice', () => { assert.equal(lib.add(1, 1), 2); });
  it('twice', () => { assert.equal(lib.add(1, 1), 3); });
  for (const n of [1, 2]) it(\`adds \${n}\`, async () => { await lib.later(); });
  it.skip('a::b [c]', () => {});
  check(7);
});
describe('broken', () => { before(() => { lib.gone(); }); it('waits', () => {}); });
it('spawns', () => {
  const out = require('node:child_process').execFileSync(process.execPath, ['-p', 'require("./lib.js").inChild()']);
  assert.equal(String(out), 'child\\n');
});
it('spawns apart', () => new Promise((end) => {
  const { execFile, spawnSync } = require('node:child_process');
  spawnSync(process.execPath, ['-p', 'require("./lib.js").open()'], { env: {} });
  execFile(process.execPath, ['-p', 'require("./lib.js").inChild()'], { env: { A: 'b' } }, () => end());
}));`,
    });
    const run = await typescriptRunner(await install(runner)).run(tree, { limits, trace: true });

    expect(run.status, run.log).toBe('finished');
    const { 'a.test.js::never ends::is lost': lost, ...rest } = outcomes(run);
    expect(lost).not.toBe('passed');
    expect(rest).toEqual({
      'a.test.js': 'error RangeError',
      'b.test.js::sums::twice': 'passed',
      'b.test.js::sums::twice[#2]': 'failed AssertionError',
      'b.test.js::sums::adds ${n}[adds 1]': 'passed',
      'b.test.js::sums::adds ${n}[adds 2]': 'passed',
      'b.test.js::sums::a:b (c)': 'skipped Skipped',
      'b.test.js::sums::check(7)[of 7 > holds]': 'passed',
      'b.test.js::broken::waits': expect.stringMatching(/^(error|failed) TypeError/),
      'b.test.js::spawns': 'passed',
      'b.test.js::spawns apart': 'passed',
    });
    expect(run.uncollected.get('test/a.test.js')?.lostTests).toBe(1);
    expect(run.results.get('test/b.test.js::broken::waits')?.problem?.missing).toBe('gone');

    const names = (ran: Iterable<{ file: string; name: string }> = []) =>
      [...ran].flatMap(({ file, name }) => (file === 'lib.js' && name ? name : [])).sort();
    const ranIn = (id: string) => names(run.calls.byTest.get(`test/b.test.js::${id}`));
    expect(ranIn('sums::twice')).toEqual(['add', 'open']);
    expect(ranIn('sums::adds ${n}[adds 2]')).toEqual(['later', 'open']);
    expect(ranIn('spawns')).toEqual(['inChild']);
    expect(ranIn('spawns apart')).toEqual(['inChild', 'open']);
    expect([...(run.calls.byImport.get('lib.js') ?? [])]).toEqual([
      { file: 'lib.js', line: 2, column: 0, name: 'first' },
    ]);
  });

  test('runs only what is listed, goes on after a hang and an exit, and watches lines', async () => {
    const tree = project(runner, {
      a: `it('is left out', () => { for (;;); });
it('spins', () => { for (;;); });
it('dies', () => { require('node:child_process').execSync('kill -TERM $PPID; sleep 5'); });
it('adds', () => { lib.add(1, 2); });`,
      b: 'for (;;);\nit("is never loaded", () => {});',
    });
    const only = ['spins', 'dies', 'adds'].map((title) => `test/a.test.js::${title}`);
    const own = { callSeconds: 100, fixtureSeconds: 100, slow: { 'test/a.test.js::spins': 0.2 } };
    const request = { limits: { ...limits, own }, only, watch: { 'lib.js': [[3, 6]] as [number, number][] } };
    const run = await typescriptRunner(await install(runner)).run(tree, request);

    expect(run.status, run.log).toBe('finished');
    expect(outcomes(run)).toEqual({
      'a.test.js::spins': 'error Hang',
      'a.test.js::dies': 'error Crash',
      'a.test.js::adds': 'passed',
    });
    expect(run.collected).toEqual(['test/a.test.js::is left out', ...only]);
    expect([...(run.coverage.get('lib.js') ?? [])]).toEqual([4, 5].map((line) => [line, new Set([only[2]])]));
  });
});

test('builds before each run, names compiled tests after their source, and stops at a failure', async () => {
  const tree = treeOf({
    'src/a.test.js': `${HEADERS.node}\nit('one', () => assert.ok(false));\nit('two', () => {});`,
  });
  const installation = await install('node', { paths: ['out'] }, { build: ['cp -r src out; false'] });
  const run = await typescriptRunner(installation).run(tree, { limits, stopAfterFailures: 1 });
  expect([run.status, ...run.results.keys()]).toEqual(['finished', 'src/a.test.js::one']);
});

test.each([
  ['mocha', "it('waits', function (end) { this.timeout(1); setTimeout(end, 30); });"],
  ['jest', "it('waits', (end) => { setTimeout(end, 30); }, 1);"],
] as const)(
  '%s: neither a limit of its own nor a filter on titles stops a test or a canary',
  async (runner, code) => {
    const args = runner === 'jest' ? ['--transform={}', '-t', 'waits'] : ['--grep=waits'];
    const request = { limits, only: ['test/a.test.js::waits'], canary: { name: 'bird', beside: '' } };
    const run = await typescriptRunner(await install(runner, { args })).run(
      project(runner, { a: code }),
      request,
    );
    expect(Object.values(outcomes(run))).toEqual(['passed', 'failed Error', 'failed Error']);
  },
);

test.each(['mocha', 'node'] as const)('%s: a test that waits for nothing fails at once', async (runner) => {
  const tree = project(runner, {
    a: "it('waits', () => new Promise(() => {}));",
    b: "it('adds', () => {});",
  });
  const run = await typescriptRunner(await install(runner)).run(tree, { limits });
  expect(outcomes(run)).toEqual({
    'a.test.js::waits': expect.stringMatching(/^(failed|error) Error$/),
    'b.test.js::adds': 'passed',
  });
});

test('a build is repeated only when something other than a test has changed', async () => {
  const runner = typescriptRunner(
    await install('node', {}, { build: ['echo building; cp source.txt built.json'] }),
  );
  async function run(source: string, title: string) {
    const code = `${HEADERS.node}\nit('${title}', () => assert.equal(require('./built.json'), 1));`;
    const { log, results } = await runner.run(treeOf({ 'source.txt': source, 'a.test.js': code }), {
      limits,
    });
    return [log.includes('building'), results.get(`a.test.js::${title}`)?.outcome];
  }
  expect([await run('1', 'a'), await run('1', 'b'), await run('2', 'b')]).toEqual([
    [true, 'passed'],
    [false, 'passed'],
    [true, 'failed'],
  ]);
});

test("vitest: an environment of a browser's kind, as jsdom is, loads the probe", async () => {
  const tree = treeOf({
    'package.json': '{}',
    'vitest.config.mjs': "export default { test: { environment: './dom.mjs' } };",
    'dom.mjs': "export default { name: 'dom', viteEnvironment: 'client', setup: () => ({ teardown() {} }) };",
    'test/a.test.js': `${HEADERS.vitest}\nit('runs', () => {});`,
  });
  const run = await typescriptRunner(await install('vitest')).run(tree, { limits });
  expect(outcomes(run), run.log).toEqual({ 'a.test.js::runs': 'passed' });
});

test('node: a file ends though its tests remove all listeners, or leave a timer for --test-force-exit', async () => {
  const tree = project('node', {
    a: "it('clears', () => { process.removeAllListeners(); });",
    b: "it('leaves', () => { setInterval(() => {}, 100); });",
  });
  const installation = await install('node', { node_args: ['--test-force-exit'] });
  const run = await typescriptRunner(installation).run(tree, { limits });
  expect(outcomes(run), run.log).toEqual({ 'a.test.js::clears': 'passed', 'b.test.js::leaves': 'passed' });
});

test('a runner that cannot start has crashed, with its error', async () => {
  const tree = treeOf({ '.mocharc.js': 'throw new TypeError("bad settings")', 'test/a.js': '' });
  const run = await typescriptRunner(await install('mocha')).run(tree, { limits });
  expect(run).toMatchObject({
    status: 'crashed',
    problem: { message: expect.stringContaining('bad settings') },
  });
});

test('a test has the longer limit of a body and of set-up, since its hooks are timed with it', async () => {
  const tree = project('mocha', { a: "it('waits', () => new Promise((end) => setTimeout(end, 1500)));" });
  const own = { callSeconds: 0.01, fixtureSeconds: 100, slow: {} };
  const run = await typescriptRunner(await install('mocha')).run(tree, { limits: { ...limits, own } });
  expect(outcomes(run)).toEqual({ 'a.test.js::waits': 'passed' });
});
