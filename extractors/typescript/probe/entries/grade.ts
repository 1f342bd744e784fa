// Grades the workspace of an exported task. The exit status is 0 if every graded test passed, 1 if one did not,
// and 2 for a fault of the machine.

import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { ISOLATED } from '../../../../runtime/layout.js';
import { TESTBED } from '../../../shared/image/parts.js';
import { gradeSolution } from '../grade/grading-run.js';
import { readArchives, readFolder, screenSolution } from '../grade/solution.js';
import type { GradingSpec } from '../protocol/grading-spec.js';

const NOBODY = 65534;

/** Log parsers cut an id at a space. `testLabel` of the export formats must agree. */
function label(test: string): string {
  return test.replace(/[^!-$&-~]/gu, (each) =>
    Buffer.from(each).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}

async function main(): Promise<number> {
  const text = { type: 'string' } as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      part: text,
      workspace: text,
      original: text,
      prefix: text,
      'reward-file': text,
      'keep-user': { type: 'boolean' },
    },
  });
  const grader = dirname(process.argv[1] ?? '');
  const {
    workspace = TESTBED,
    prefix = ISOLATED.prefix,
    original = join(grader, 'workspace.tar.gz'),
  } = values;
  const [path = '', part = values.part] = (positionals[0] ?? '').split('::');
  const spec: GradingSpec = JSON.parse(readFileSync(path, 'utf8'));
  const solution = readFolder(workspace);
  solution.delete(relative(workspace, path));

  const root = realpathSync(mkdtempSync(join(tmpdir(), 'featcarve-')));
  const user = process.geteuid?.() === 0 && !values['keep-user'] ? NOBODY : undefined;
  const archives = [join(dirname(original), 'common.tar.gz'), original];
  const screened = await screenSolution(spec, readArchives(archives, join(root, 'original')), solution);
  const { passed, log } = await gradeSolution(spec, screened, { root, prefix, grader, user });
  try {
    rmSync(root, { recursive: true, force: true });
  } catch {
    // What a solution leaves behind must not turn its verdict into a fault.
  }

  const passesIn = (tests: string[]): number => tests.filter((test) => passed.has(test)).length;
  const reward = Object.values(spec.tests).reduce(
    (share, tests) => share * (tests.length ? passesIn(tests) / tests.length : 1),
    1,
  );
  const graded = part ? (spec.tests[part] ?? []) : Object.values(spec.tests).flat();
  if (values['reward-file'])
    writeFileSync(values['reward-file'], JSON.stringify({ resolved: Number(reward === 1), reward }));
  const notes = [
    ...screened.ignored.map((file) => `Ignored the change to ${label(file)}`),
    ...log.split(/\r\n?|\n/),
  ];
  // In the shape of pytest's summary, and before the log, whose lines must not be taken for results.
  const lines = [
    '=== short test summary info ===',
    ...graded.map((test) => `${passed.has(test) ? 'PASSED' : 'FAILED'} ${label(test)}`),
    `=== ${passesIn(graded)} of ${graded.length} passed ===`,
    `=== reward ${Number(reward.toFixed(4))} ===`,
    ...notes.map((line) => `| ${line.replace(/[^\t -~]/gu, label)}`),
  ];
  console.log(lines.join('\n'));
  return graded.length > 0 && passesIn(graded) === graded.length ? 0 : 1;
}

main().then(
  (status) => {
    process.exitCode = status;
  },
  (error: unknown) => {
    console.error(error);
    process.exitCode = 2;
  },
);
