import { commitId } from '../../tree/git-ids.js';
import type { ExportedTask } from '../task/exported-task.js';
import { jsonLines } from '../task/json.js';
import { type ExportFormat, NETWORK_CAVEAT, refuseBytes } from './format.js';
import { originFields } from './origin.js';

const DATA = 'tasks.jsonl';

export const swebench: ExportFormat<object> = {
  title: 'SWE-bench',
  caveats: () => [
    NETWORK_CAVEAT,
    'The log parser cuts a test id at a space, so the ids of FAIL_TO_PASS and PASS_TO_PASS are percent-encoded.',
  ],
  dataFile: () => DATA,
  usage: () => [`swebench eval ./${DATA} --gold --run-id gold`],
  refuse: ({ goldPatch, testsPatch }) => refuseBytes(goldPatch, testsPatch),
  row,
  sharedFiles: (rows) => new Map([[DATA, jsonLines(rows)]]),
};

function row(exported: ExportedTask): object {
  const { task, script } = exported;
  const lines = [
    '#!/bin/bash',
    'set -uxo pipefail',
    // The markers are traced to stderr, and must keep their place among the results.
    'exec 2>&1',
    script.writeSpec,
    ": '>>>>> Start Test Output'",
    script.grade,
    ": '>>>>> End Test Output'",
  ];
  return {
    instance_id: task.id,
    repo: task.repo.name,
    version: task.repo.commit,
    // The image's only commit, which agents reset to. Its Dockerfile uses the same author and date.
    base_commit: commitId(exported.testbed),
    problem_statement: exported.statement,
    patch: `${exported.goldPatch}`,
    test_patch: `${exported.testsPatch}`,
    FAIL_TO_PASS: task.fail_to_pass.map(testLabel),
    PASS_TO_PASS: task.pass_to_pass.map(testLabel),
    image: exported.image,
    eval_script: `${lines.join('\n')}\n`,
    // It reads the `PASSED id` lines that the grader of every language prints.
    log_parser: 'parse_log_pytest',
    eval_type: 'pass_and_fail',
    license: task.repo.license ?? 'unknown',
    digest: task.digest,
    ...originFields(task),
  };
}

/** A test's id as the grader in an image prints it. */
function testLabel(test: string): string {
  return test.replace(/[^!-$&-~]/gu, encodeURIComponent);
}
