import type {
  CodeLocation,
  Problem,
  RunRequest,
  TestResult,
  TestRun,
} from '../../../extractors/seam/test-run.js';
import type { Tree } from '../../../tree/tree.js';
import { runOf } from '../test-run.js';
import { type Block, parse, roleOf } from './syntax.js';

/** Interprets the tests of a tree. It always records calls and lines, which cost nothing here. */
export function runToyTests(tree: Tree, { only, skip = [], collectAll }: RunRequest): TestRun {
  const blocks = parse(tree);
  const functions = new Map(
    blocks.filter(({ keyword }) => keyword === 'fn').map((each) => [each.name, each]),
  );
  const run = runOf({});

  /** Runs a test or an `onload` block, and says what went wrong. */
  function execute(start: Block, ran: Set<CodeLocation>): Problem | undefined {
    const said: string[] = [];
    function enter(block: Block, isTraced: boolean): Problem | undefined {
      if (isTraced) ran.add(locationOf(block));
      for (const { line, code } of block.body) {
        if (isTraced && start.keyword === 'test') cover(run, block.file, line, start.id);
        const [, verb, operand = ''] = /^(\w+) ?"?([^"]*)/.exec(code) ?? [];
        const callee = functions.get(operand);
        if (verb === 'say') said.push(operand);
        if (verb === 'throw') return { type: 'Thrown', message: '' };
        if (verb === 'expect' && !said.includes(operand)) return { type: 'Unsaid', message: operand };
        if ((verb === 'call' || verb === 'spawn') && !callee)
          return { type: 'Undefined', message: `there is no ${operand}`, missing: operand };
        if (callee && (verb === 'call' || verb === 'find' || verb === 'spawn')) {
          const isSeen = isTraced && verb !== 'spawn';
          if (isSeen) run.calls.pairs.push([locationOf(block), locationOf(callee)]);
          const problem = enter(callee, isSeen);
          if (problem) return problem;
        }
      }
      return undefined;
    }
    return enter(start, true);
  }

  const isSkipped = ({ id, file }: Block): boolean => skip.includes(id) || skip.includes(file);
  const isWanted = ({ id }: Block): boolean => only?.includes(id) ?? true;
  const tests = blocks.filter((block) => block.keyword === 'test' && !isSkipped(block));
  const isLoaded = (file: string): boolean =>
    roleOf(file) === 'source' || tests.some((test) => test.file === file && (collectAll || isWanted(test)));

  for (const block of blocks.filter(({ keyword, file }) => keyword === 'onload' && isLoaded(file))) {
    const ran = new Set<CodeLocation>();
    run.calls.byImport.set(block.file, ran);
    const problem = execute(block, ran);
    if (problem && roleOf(block.file) === 'source') return { ...run, status: 'crashed', problem };
    if (problem) run.uncollected.set(block.file, { outcome: 'error', seconds: 0, problem });
  }
  for (const test of tests.filter(({ file }) => !run.uncollected.has(file))) {
    run.collected.push(test.id);
    if (!isWanted(test)) continue;
    const ran = new Set<CodeLocation>();
    run.calls.byTest.set(test.id, ran);
    const problem = execute(test, ran);
    const result: TestResult = { outcome: problem ? 'failed' : 'passed', seconds: 0, problem };
    run.results.set(test.id, result);
  }
  return run;
}

function locationOf({ file, name, lines: [line] }: Block): CodeLocation {
  return { file, line, name };
}

function cover({ coverage }: TestRun, file: string, line: number, test: string): void {
  const inFile = coverage.get(file) ?? new Map<number, Set<string>>();
  coverage.set(file, inFile.set(line, (inFile.get(line) ?? new Set<string>()).add(test)));
}
