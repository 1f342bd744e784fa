import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Report } from '../../index.js';
import { cli, newFolder } from '../support/cli.js';
import { BARS, barsDataset, type Feature, GOLD, idOf } from './bars.js';

// `grade/reruns.unit.test.ts` has the rules. These two show them on real runs.

const MOODY: Feature = {
  name: 'bars',
  gold: GOLD,
  tests: `import os
from tally.bars import bar

def test_first():
    assert bar(1) == "*" and os.environ["TALLY_KEY"]

def test_second():
    assert bar(2) == "**"
    assert "STEADY" in open("tally/bars.py").read() or os.urandom(1)[0] % 2
`,
  graded: ['test_first', 'test_second'],
};

const { dir, patchOf } = await barsDataset([MOODY], { pass_env: ['TALLY_KEY'] });

async function grade(solution: string, env: Record<string, string>) {
  const file = join(newFolder(), 'output.jsonl');
  writeFileSync(
    file,
    JSON.stringify({ instance_id: idOf(MOODY), model_patch: await patchOf(MOODY, { [BARS]: solution }) }),
  );
  const report: Report = JSON.parse(
    (await cli(['eval', '-p', file, '--dataset', dir, '--json'], { env })).stdout,
  );
  return report.results[0];
}

test('a solution that keeps state is not excused, though it passes alone and the test is flaky', async () => {
  const keeping = 'def bar(count, seen=[]):  # STEADY\n    seen += "*" * count\n    return "".join(seen)\n';
  expect(await grade(keeping, { TALLY_KEY: 'set' })).toMatchObject({
    status: 'unresolved',
    excused: [],
    fail_to_pass: { failed: ['tests/test_bars.py::test_second'] },
  });
});

test('a variable that the tests need and that is not set is an error', async () => {
  expect(await grade(GOLD, {})).toMatchObject({
    status: 'error',
    reward: null,
    reason: expect.stringContaining('Set TALLY_KEY'),
  });
});
