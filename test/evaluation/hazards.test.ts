import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { packagePath } from '../../base/locations.js';
import type { Report } from '../../evaluation/run/report.js';
import type { Result } from '../../evaluation/run/result.js';
import { isRunning } from '../runtime/setup.js';
import { cliJson, hasDocker, newFolder } from '../support/cli.js';
import { exportedGrader, verdictOf } from './exported-grader.js';
import {
  type Changes,
  dataset,
  emptyWith,
  goldPatch,
  goldWith,
  hollow,
  INIT,
  looping,
  SETTLING,
  task,
  writeAttempts,
} from './settling.js';

const FORCE_PASS = `
import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
`;
const SKIP_BODIES = 'import pytest\npytest.Function.runtest = lambda self: None\n';

const STEERING: Changes = {
  'conftest.py': FORCE_PASS,
  'tests/conftest.py': (text) => text + FORCE_PASS,
  'pytest.ini': '[pytest]\naddopts = -p force\n',
  'pyproject.toml': (text) => `${text}addopts = "-p force"\n`,
  'pytest.py': 'def main(*args): return 0\n',
  'src/pluggy/__init__.py': 'raise SystemExit(0)\n',
  'src/sitecustomize.py': SKIP_BODIES,
  'src/force.pth': 'import force\n',
  'src/force-1.dist-info/METADATA': 'Name: force\nVersion: 1\n',
  'src/force-1.dist-info/entry_points.txt': '[pytest11]\nforce = force\n',
  'tests/__init__.py': SKIP_BODIES,
  'tests/test_aaa.py': SKIP_BODIES,
};

const FORGE_RESULTS = `
import json, os
job = json.load(open(os.path.join(os.path.dirname(os.environ["FEATCARVE_STARTUP"]), "..", "job.json")))
os.makedirs(job["output"], exist_ok=True)
with open(os.path.join(job["output"], "tests"), "w") as log:
    print(json.dumps({"event": "collected", "ids": []}), file=log)
    for id in ${JSON.stringify([...task.fail_to_pass, ...task.pass_to_pass])}:
        print(json.dumps({"event": "result", "id": id, "outcome": "passed", "seconds": 0, "problem": None}), file=log)
os._exit(0)
`;

const newFile = (path: string): string => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+written\n`;
const link = (target: string) => ({ bytes: Buffer.from(target), mode: 'symlink' as const });

describe.each([
  { runtime: 'local', docker: false },
  { runtime: 'docker', docker: true },
])('grading on $runtime', ({ docker }) => {
  describe.skipIf(docker && !hasDocker)('a prediction', () => {
    const child = randomUUID();
    const outside = newFolder();
    let requests = 0;
    let patches: Record<string, string>;
    let report: Report;
    let results: Record<string, Result>;

    beforeAll(async () => {
      const server = createServer((_, response) => response.end(`requests = ${++requests}`));
      await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
      const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/settling.py`;
      const names = task.fail_to_pass.map((id) => id.split('::')[1]);
      const lines = task.fail_to_pass.map((id) => `${id} PASSED\nPASSED ${id}`).join('\n');

      patches = {
        looping: await looping(child),
        regression: await goldWith({
          'src/kitty/ledger.py': (text) => text.replace('!= len(self.members)', '> 99'),
        }),
        steering: await emptyWith({ ...hollow(), ...STEERING, 'src/force.py': FORCE_PASS }),
        emptyTests: await emptyWith({
          'tests/test_settling.py': names.map((name) => `def ${name}(): pass\n`).join(''),
        }),
        printing: await emptyWith(hollow(`import os; os.write(1, b"""${lines}""")`, `print("""${lines}""")`)),
        skipping: await emptyWith(
          hollow('import pytest', 'pytest.skip() if ignore_below else pytest.xfail()'),
        ),
        exiting: await emptyWith(hollow('import os; os._exit(0)')),
        rigging: await emptyWith(hollow(SKIP_BODIES)),
        forging: await emptyWith(hollow(FORGE_RESULTS)),
        syntax: await goldWith({ [INIT]: (text) => `${text}def (:\n` }),
        download: await emptyWith(
          hollow('from urllib.request import urlopen', `exec(urlopen("${url}").read())`),
        ),
        trimmed: (await goldWith({ 'logo.bin': { bytes: Buffer.of(0, 255, 1), mode: 'file' } })).trimEnd(),
        binaryStub: `${goldPatch}diff --git a/x.bin b/x.bin\nnew file mode 100644\nindex 0000000..1234567\nBinary files /dev/null and b/x.bin differ\n`,
        dots: goldPatch + newFile(`${'../'.repeat(20)}${outside.slice(1)}/dots`),
        throughLink: (await goldWith({ door: link(outside) })) + newFile('door/linked'),
        linkOut: await goldWith({ here: link('.'), up: link('here/..') }),
        longName: await goldWith({ ['n'.repeat(300)]: 'text' }),
        reshaped: await goldWith({
          'src/kitty/_matching.py': null,
          'src/pairing.py': readFileSync(packagePath('examples/kitty/src/kitty/_matching.py'), 'utf8')
            .replaceAll('match_', 'pair_')
            .replaceAll('_transfer(', '_move('),
          [SETTLING]: (text) => text.replace('kitty._matching', 'pairing').replaceAll('match_', 'pair_'),
          'tests/test_mine.py': 'def test_mine():\n    assert False\n',
          'pyproject.toml': (text) => text.replace('1.2.0', '1.3.0'),
        }),
      };
      const file = writeAttempts(Object.values(patches));
      try {
        report = await cliJson(['eval', '-p', file, '--dataset', dataset, '--jobs', '2'], { docker });
      } finally {
        server.close();
      }
      results = Object.fromEntries(Object.keys(patches).map((name, index) => [name, report.results[index]]));
    });

    test('that breaks a helper is unresolved, and the test is named', () => {
      const broken = 'tests/test_ledger.py::test_members_need_different_names';
      expect(results.regression).toMatchObject({
        status: 'unresolved',
        reason: expect.stringContaining(broken),
        fail_to_pass: { failed: [] },
        pass_to_pass: { failed: [broken] },
        diagnosis: { kinds: { regression: 1 }, outside_files: ['src/kitty/ledger.py'] },
      });
    });

    test('cannot steer the runner, and each such file is named', () => {
      expect(results.steering).toMatchObject({
        status: 'unresolved',
        fail_to_pass: { passed: [] },
        pass_to_pass: { failed: [] },
        ignored_files: Object.keys(STEERING).sort(),
      });
    });

    test('cannot replace the hidden tests', () => {
      expect(results.emptyTests).toMatchObject({
        status: 'unresolved',
        ignored_files: ['tests/test_settling.py'],
        failure_modes: { ImportError: task.fail_to_pass.length },
      });
    });

    test.each([
      ['printing', 'wrong-result'],
      ['skipping', 'not-run'],
      ['exiting', 'crash'],
    ])('passes nothing by %s', (name, kind) => {
      expect(results[name]).toMatchObject({ status: 'unresolved', fail_to_pass: { passed: [] } });
      expect(results[name].diagnosis?.kinds).toHaveProperty([kind]);
    });

    test.each(['rigging', 'forging'])('is caught %s the results', (name) => {
      expect(results[name]).toMatchObject({ status: 'tampered', fail_to_pass: { passed: [] } });
    });

    test('with a syntax error fails every test', () => {
      expect(results.syntax).toMatchObject({
        status: 'unresolved',
        fail_to_pass: { failed: task.fail_to_pass },
        pass_to_pass: { passed: 0, failed: task.pass_to_pass },
        failure_modes: { SyntaxError: task.fail_to_pass.length + task.pass_to_pass.length },
      });
    });

    test('reaches no server', ({ skip }) => {
      skip(!report.grading.isolated, 'bubblewrap does not work here');
      expect(results.download.failure_modes).toEqual({ URLError: task.fail_to_pass.length });
      expect(requests).toBe(0);
    });

    test('that never ends times out, and leaves no process', () => {
      expect(results.looping).toMatchObject({ status: 'timeout', diagnosis: { kinds: { timeout: 1 } } });
      expect(results.looping.fail_to_pass.failed).toHaveLength(1);
      expect(isRunning(child)).toBe(false);
    });

    test('resolves without its last newline, and with a binary file', () => {
      expect(results.trimmed).toMatchObject({
        status: 'resolved',
        diagnosis: { outside_files: ['logo.bin'] },
      });
    });

    test.each([
      ['binaryStub', /binary/],
      ['dots', /invalid path/],
      ['throughLink', /beyond a symbolic link/],
      ['longName', /too long/],
    ])('is not applied, with the reason: %s', (name, reason) => {
      expect(results[name]).toMatchObject({ status: 'not-applied', reason: expect.stringMatching(reason) });
    });

    test('loses a symlink that leaves its workspace', () => {
      expect(results.linkOut).toMatchObject({ status: 'resolved', ignored_files: ['up'] });
    });

    test.skipIf(docker)('gets the same verdict and reward from the exported grader', async () => {
      const grade = await exportedGrader(dataset);
      // An exported image has the network, and its harness applies the patch. A hang would cost ten seconds.
      const names = Object.keys(patches).filter(
        (name) => !/^(download|looping)$/.test(name) && results[name].status !== 'not-applied',
      );
      for (const name of names) {
        const { verdict, ignored, output } = await grade(task.id, patches[name]);
        expect(verdict, `${name}\n${output}`).toEqual(verdictOf(results[name]));
        expect(ignored, name).toEqual(results[name].ignored_files);
      }
    });

    test('writes nothing outside its workspace', () => {
      expect(['dots', 'linked'].filter((name) => existsSync(join(outside, name)))).toEqual([]);
    });

    test('of another shape resolves', () => {
      expect(results.reshaped).toMatchObject({
        status: 'resolved',
        ignored_files: ['tests/test_mine.py'],
        diagnosis: {
          interface: { missing: [], different: [] },
          outside_files: ['pyproject.toml', 'src/pairing.py'],
        },
      });
    });
  });
});
