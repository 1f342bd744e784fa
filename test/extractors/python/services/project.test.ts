import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { findInterpreters } from '../../../../extractors/python/environment/interpreter/host.js';
import { python } from '../../../../extractors/python/index.js';
import type { PythonEnvironment, PythonSettings } from '../../../../extractors/python/settings/schema.js';
import type { TestRun } from '../../../../extractors/seam/test-run.js';
import { openRuntime } from '../../../../runtime/machine/open.js';
import type { Runtime } from '../../../../runtime/runtime.js';
import { textFile } from '../../../../tree/tree.js';
import { cliVariables } from '../../../support/cli.js';
import { executable, treeOf } from '../../../support/git-fixtures.js';
import { freePort, stock } from './stock.js';

const limits = { runSeconds: 120, testSeconds: 60 };
const files = stock(await freePort(), await freePort());
const source = treeOf(files);

let runtime: Runtime;
let record: PythonEnvironment;

beforeAll(async () => {
  for (const [name, value] of Object.entries(cliVariables())) vi.stubEnv(name, value);
  runtime = await openRuntime({});
  record = await python.lock(runtime, {
    tree: source,
    name: 'stock',
    tag: undefined,
    overrides: {},
    warn() {},
  });
});
afterAll(() => runtime.close());

function open(changes: Partial<PythonSettings> = {}, tree = source) {
  const settings = { ...record.settings, ...changes };
  return python.open(runtime, { ...record, settings }, { source: tree, warn() {} });
}

function expectPassed({ results, log }: TestRun, count: number) {
  const outcomes = [...results.values()].map(({ outcome }) => outcome);
  expect(outcomes, log).toEqual(Array(count).fill('passed'));
}

test('a mutant is not caught for what an earlier one left in a database', async () => {
  const { mutator } = await open();
  const tests = ['tests/test_take.py::test_adds_to_the_total'];
  const mutant = (from: string, to: string) => ({
    edits: new Map([['stock/shelves.py', textFile(files['stock/shelves.py'].replace(from, to))]]),
    reaching: tests,
  });
  const mutants = [mutant('- {', '+ {'), mutant('INCRBY', 'DECRBY'), mutant('- {', '* {')];
  const { results } = await mutator.run(source, { mutants, tests, limits, processorSeconds: 60 });
  expect(results.map(({ status }) => status)).toEqual(['passed', 'failed', 'passed']);
});

test('each example starts from the same data, also on a connection that an import opened', async () => {
  const testOf = (name: string) => `\ndef ${name}():\n    assert tally.bump() == b":101\\r\\n"\n`;
  const names = ['test_one', 'test_two'];
  const file = 'tests/test_tally.py';
  const tree = treeOf({
    ...files,
    'stock/tally.py': `import os, socket

LINE = socket.create_connection(("localhost", int(os.environ["REDIS_URL"].split(":")[-1])))

def bump():
    LINE.sendall(b"INCR taken:bolt\\r\\n")
    return LINE.recv(99)
`,
    [file]: `from stock import tally\n${names.map(testOf).join('')}`,
  });
  const openings = names.map((name) => ({ id: `${file}::${name}`, file, name, holder: null }));
  const feature = { 'stock/tally.py': [[5, 7]] };
  const { examples } = await (await open()).observe(tree, {
    ...{ tests: openings.map(({ id }) => id), openings, limits, testFiles: [file], hidden: [] },
    ...{ feature, interface: feature, sourceFiles: ['stock/tally.py'], importPaths: [], documented: [] },
    reach: {},
    options: [],
  });
  expect(examples.map(({ transcript }) => transcript.match(/:\d+/)?.[0])).toEqual([':101', ':101']);
});

test("a step of CI that fails is passed over, and a command of the user's stops the run", async () => {
  const setup = ['echo "disk error: no room"; exit 3', 'mkdir data', 'printf 1 >data/version'];
  const request = { limits, only: ['tests/test_count.py::test_version'] };

  const learnt = await (await open({ services: [], setup })).tests.run(source, request);
  expectPassed(learnt, 1);
  expect(learnt.log).toContain('Passed over the set-up command');

  const own = await (await open({ services: [], overrides: { setup } })).tests.run(source, request);
  expect(own).toMatchObject({
    status: 'crashed',
    problem: { type: 'SetupError', message: expect.stringMatching(/status 3: disk error: no room$/) },
  });
});

test('tests that call git find one commit with every file, and a clean status', async () => {
  const tree = treeOf({
    '.gitignore': '*.log\n',
    '.gitattributes': '* text eol=crlf\n',
    'a "b"\n.log': 'one\r\ntwo\n',
    'run.sh': executable('#!/bin/sh\n'),
    'tests/conftest.py': `import subprocess

ROOT = subprocess.check_output(["git", "rev-parse", "--show-toplevel"], text=True).strip()
`,
    'tests/test_git.py': `import os
import subprocess

from conftest import ROOT


def git(*words):
    return subprocess.check_output(["git", *words], text=True)


def test_repository():
    assert ROOT == os.getcwd()
    assert git("log", "--format=%D: %s") == "HEAD -> main: Initial commit\\n"
    assert git("ls-files", "-z").count("\\0") == 6
    assert git("status", "--porcelain", "--untracked-files=no") == ""
`,
  });
  const { tests } = await open({ services: [], setup: [] }, tree);
  await tests.repeatedly(tree, async (run) => {
    expectPassed(await run({ limits }), 1);
    expectPassed(await run({ limits }), 1);
  });
});

test('a server that is not installed is named, with its package', async () => {
  const [interpreter] = await findInterpreters();
  const path = process.env.PATH;
  onTestFinished(() => void vi.stubEnv('PATH', path));
  vi.stubEnv('PATH', '/nowhere');
  const opening = python.open(runtime, record, { source, python: interpreter?.path, warn() {} });
  await expect(opening).rejects.toThrow(/need redis.*"(apt-get install redis-server|brew install redis)"/s);
});
