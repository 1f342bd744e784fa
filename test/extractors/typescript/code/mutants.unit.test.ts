import { expect, it } from 'vitest';
import type { RunRequest, TestResult, TestRun, TestRunner } from '../../../../extractors/seam/test-run.js';
import { readMutations } from '../../../../extractors/typescript/mutate/mutations.js';
import { typescriptMutator } from '../../../../extractors/typescript/mutate/mutator.js';
import { type Tree, textFile } from '../../../../tree/tree.js';
import { lines, treeOf } from './codebase.js';

it('changes what code does, and neither its types, its imports nor its messages', () => {
  const code = lines(
    "import { a } from 'a'",
    "type Kind = 'x' | 1",
    'export function f(n: 1) {',
    '  if (n < 2 &&',
    '    ready) {',
    "    throw new Error('late')",
    '  }',
    '  return a ?? b ?? c',
    '}',
    'const g = () => !done',
  );
  const { steps, mutations } = readMutations(textFile(code), 'a.ts');
  expect(
    mutations.map(({ kind, line, apply }) => `${kind}: ${`${apply().bytes}`.split('\n')[line - 1]?.trim()}`),
  ).toEqual([
    'condition: if (!(n < 2 &&',
    'operator: if (n < 2 ||',
    'comparison: if (n <= 2 &&',
    'constant: if (n < 3 &&',
    'statement: ;',
    'return: return undefined',
    'condition: const g = () => !!done',
  ]);
  expect(steps.filter(({ inFunction }) => inFunction).map((step) => step.lines.join('-'))).toEqual([
    '4-5',
    '6-6',
    '8-8',
    '10-10',
  ]);
});

const RESULTS: Record<string, TestResult> = {
  wrong: { outcome: 'failed', seconds: 0 },
  endless: { outcome: 'error', seconds: 0, problem: { type: 'Hang', message: '' } },
};
const runner = {
  run: async (tree: Tree, { only = [] }: RunRequest) => {
    const result = RESULTS[`${tree.get('a.js')?.bytes}`] ?? { outcome: 'passed', seconds: 0 };
    return {
      status: 'finished',
      results: new Map(only.map((test) => [test, result])),
      seconds: 1,
      log: 'log',
    } as TestRun;
  },
} as TestRunner;

it.each([
  ['right', ['failed', 'hung', 'passed', 'invalid']],
  ['wrong', ['unknown', 'unknown', 'unknown', 'unknown']],
])('judges each mutant of code that is %s', async (original, statuses) => {
  const tests = ['a.test.js::a'];
  const mutants = ['wrong', 'endless', 'same', '('].map((code) => ({
    edits: treeOf({ 'a.js': code }),
    reaching: tests,
  }));
  const request = { mutants, tests, limits: { runSeconds: 1, testSeconds: 1 }, processorSeconds: 1 };
  const { results } = await typescriptMutator(runner).run(treeOf({ 'a.js': original }), request);
  expect(results.map(({ status }) => status)).toEqual(statuses);
});
