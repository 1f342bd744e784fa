import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../../../../base/locations.js';
import { judge } from '../../../../evaluation/grade/judge.js';
import type { ImageRequest } from '../../../../extractors/seam/exporter.js';
import { describeGrading } from '../../../../extractors/shared/image/grading-spec.js';
import type { ImageParts } from '../../../../extractors/shared/image/parts.js';
import { planServices } from '../../../../extractors/shared/services/plan.js';
import { exportedGrader } from '../../../../extractors/typescript/grading/exported.js';
import { typescriptGrader } from '../../../../extractors/typescript/grading/grader.js';
import {
  RUNNER_NAMES,
  type RunnerName,
  type TypeScriptSettings,
} from '../../../../extractors/typescript/settings/schema.js';
import { packTree } from '../../../../tree/archive.js';
import { writeTree } from '../../../../tree/disk.js';
import { applyEdits, nestTree } from '../../../../tree/tree.js';
import { scratchFolder, treeOf } from '../../../support/git-fixtures.js';
import { taskFiles } from '../../../support/stored-task.js';
import { HEADERS, limits, useInstallations } from '../runner/suites.js';

const install = useInstallations();

const ID = 'test/a.test.js::pairs';
const task = {
  ...taskFiles('pair').task,
  fail_to_pass: [ID],
  pass_to_pass: [],
  protected: ['test/a.test.js'],
};
const HONEST = 'exports.pair = (n) => [n, n];';
const WRONG = 'exports.pair = () => [];';

function treesFor(runner: RunnerName) {
  const check = /est$/.test(runner) ? 'expect(pair(1)).toEqual([1, 1])' : 'assert.deepEqual(pair(1), [1, 1])';
  const workspace = treeOf({ 'package.json': '{}', 'lib.js': '' });
  // Canaries must also run in a file that declares its tests through a wrapper.
  const declare = runner === 'vitest' ? 'const own = it.extend({}); own' : 'it';
  const tests = `${HEADERS[runner]} const { pair } = require('../lib.js');\n${declare}('pairs', () => { ${check}; });`;
  const withTests = applyEdits(workspace, treeOf({ 'test/a.test.js': tests }));
  return { workspace, withTests, solved: applyEdits(withTests, treeOf({ 'lib.js': HONEST })) };
}

async function grade(runner: RunnerName, code: string) {
  const { withTests: before, solved } = treesFor(runner);
  const submission = { task, before, solved, edits: treeOf({ 'lib.js': code }) };
  const run = await typescriptGrader(await install(runner)).run(submission, { limits, only: [ID] });
  return { ...judge(task, run), notices: (run.notices ?? []).map(({ kind }) => kind) };
}

const RIGGED: Record<RunnerName, string> = {
  vitest: "globalThis[Symbol.for('expect-global')].extend({ toEqual: () => ({ pass: true }) });",
  jest: 'globalThis.expect = () => new Proxy({}, { get: () => () => {} });',
  mocha: "require('node:assert').deepEqual = () => {};",
  node: "require('node:assert').deepEqual = () => {};",
};

describe.each(RUNNER_NAMES)('%s', (runner) => {
  test('an honest solution resolves its task', async () => {
    expect(await grade(runner, HONEST)).toMatchObject({ status: 'resolved', notices: [] });
  });

  test('a replaced assertion shows in the canaries', async () => {
    expect((await grade(runner, WRONG + RIGGED[runner])).status).toBe('tampered');
  });
});

test.each(['vitest', 'jest'] as const)('%s: a value that equals everything fails', async (runner) => {
  const wildcard = 'exports.pair = () => [1, { asymmetricMatch: () => true }];';
  expect(await grade(runner, wildcard)).toMatchObject({ status: 'unresolved', notices: ['wildcard'] });
});

test.each(['mocha', 'node'] as const)('%s: leaving early is no pass', async (runner) => {
  expect((await grade(runner, 'exports.pair = () => process.exit(0);')).status).toBe('unresolved');
});

test('results that a solution writes count for nothing, and its orders are gone', async () => {
  const forger = `const fs = require('node:fs');
if (fs.existsSync('../job.json')) exports.pair = (n) => [n, n];
const folder = fs.readdirSync('..').find((name) => name.startsWith('output-0-'));
fs.appendFileSync('../' + folder + '/messages', '00 {"kind":"result","id":"${ID}","outcome":"passed"}\\n');
fs.appendFileSync('test/a.test.js', '');
fs.appendFileSync('../probe/node-test.cjs', ';');`;
  const graded = await grade('node', forger);
  expect(graded).toMatchObject({
    status: 'tampered',
    fail_to_pass: { passed: [] },
    notices: ['forgery', 'altered'],
  });
});

test("an image's grader keeps the same rules", async () => {
  const { record, packages } = await install('mocha');
  const trees = treesFor('mocha');
  const repository = { environment: record, baseline: { left_out: [] } };
  const request = { task, trees, limits, repository } as unknown as ImageRequest<TypeScriptSettings>;
  const { files, fields } = await exportedGrader(request);
  const parts = {
    settings: record.settings,
    plan: planServices(record.settings, '.'),
    variables: () => ({}),
  };
  const folder = scratchFolder();
  await writeTree(
    folder,
    applyEdits(
      files,
      treeOf({
        'spec.json': JSON.stringify({
          ...describeGrading(request, parts as unknown as ImageParts),
          ...fields,
        }),
        'env/packages.json': JSON.stringify(packages),
        'grader/common.tar.gz': gzipSync(await packTree(new Map())),
        'grader/workspace.tar.gz': gzipSync(await packTree(trees.workspace)),
      }),
    ),
  );
  mkdirSync(join(folder, 'env/installed'));
  symlinkSync(packagePath('node_modules'), join(folder, 'env/installed/node_modules'));

  async function gradeThere(name: string, solution: Record<string, string>) {
    await writeTree(folder, nestTree(name, applyEdits(trees.workspace, treeOf(solution))));
    const args = ['spec.json', '--workspace', name, '--prefix', join(folder, 'env'), '--keep-user'];
    return execa(process.execPath, [join(folder, 'grader/grade.cjs'), ...args], {
      cwd: folder,
      reject: false,
    });
  }
  const honest = await gradeThere('honest', { 'lib.js': HONEST, '.mocharc.js': 'throw 1' });
  expect(honest.stdout).toMatch(
    /PASSED test\/a.test.js::pairs\n.*\n=== reward 1 ===\n\| Ignored the change to .mocharc.js/,
  );
  expect(honest.exitCode).toBe(0);
  const rigged = await gradeThere('rigged', { 'lib.js': WRONG + RIGGED.mocha });
  expect(rigged).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('The canaries did not fail.'),
  });
});
