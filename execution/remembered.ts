import { Memo } from '../base/memo.js';
import type { TestId } from '../dataset/schema/test-id.js';
import type { Project } from '../extractors/seam/project.js';
import {
  type RunRequest,
  type RunTests,
  ranOutOfTime,
  type TestRun,
  type TestRunner,
} from '../extractors/seam/test-run.js';
import type { Tree } from '../tree/tree.js';

/**
 * The same project, but each result is kept under the files and the request that gave it. That
 * is how an extraction resumes, and why a changed option costs only the runs that it changes.
 */
export function remembering(project: Project, force: boolean): Project {
  const memo = new Memo(project.identity, force);
  const kept =
    <Inputs extends unknown[], T>(
      name: string,
      work: (...inputs: Inputs) => Promise<T>,
      shouldKeep?: (value: T) => boolean,
    ) =>
    (...inputs: Inputs): Promise<T> =>
      memo.remember([name, inputs], () => work(...inputs), shouldKeep);
  const { mutator, observe, standalone } = project;
  return {
    ...project,
    tests: rememberingTests(project.tests, memo),
    mutator: mutator && {
      ...mutator,
      run: kept('mutants', mutator.run, ({ results }) => results.every(({ status }) => status !== 'unknown')),
    },
    findInvalid: kept('invalid', project.findInvalid),
    study: kept('study', project.study),
    observe: observe && kept('observations', observe, ({ isCutShort }) => !isCutShort),
    findInstalledCopies: kept('copies', project.findInstalledCopies),
    standalone: standalone && (() => remembering(standalone(), force)),
  };
}

/** The progress callback does not affect a run, so it is no part of the key. */
function keyOf({ onCount: _, ...request }: RunRequest): RunRequest {
  return request;
}

class NotRecorded extends Error {}

function rememberingTests(tests: TestRunner, memo: Memo): TestRunner {
  /** A run sees what the earlier ones left, so a series is replayed whole or not at all. */
  async function repeatedly<T>(tree: Tree, work: (run: RunTests) => Promise<T>): Promise<T> {
    const asked: RunRequest[] = [];
    try {
      return await work(async (request) => {
        asked.push(keyOf(request));
        const recorded = await memo.recall<Recording>(['tests', tree, asked]);
        if (!recorded) throw new NotRecorded();
        return unpack(recorded);
      });
    } catch (error) {
      if (!(error instanceof NotRecorded)) throw error;
    }
    return record(tree, work);
  }

  async function record<T>(tree: Tree, work: (run: RunTests) => Promise<T>): Promise<T> {
    const { result, asked, runs } = await tests.repeatedly(tree, async (run) => {
      const [asked, runs]: [RunRequest[], TestRun[]] = [[], []];
      const result = await work(async (request) => {
        const outcome = await run(request);
        asked.push(keyOf(request));
        runs.push(outcome);
        return outcome;
      });
      return { result, asked, runs };
    });
    // A time-out or a kill may be the machine's fault, so it is not kept.
    if (runs.some((run) => ranOutOfTime(run) || run.wasKilled)) return result;
    // Kept in reverse, so that a kill cannot leave the start of a series without its end.
    for (const [index, run] of [...runs.entries()].reverse())
      await memo.keep(['tests', tree, asked.slice(0, index + 1)], pack(run));
    return result;
  }

  return { repeatedly, run: (tree, request) => repeatedly(tree, (run) => run(request)) };
}

/** A run whose coverage gives tests by number. Spelled out for every line, their ids could fill gigabytes. */
interface Recording extends Omit<TestRun, 'coverage'> {
  coverage: [file: string, [line: number, tests: number[]][]][];
  covering: TestId[];
}

function pack({ coverage, ...run }: TestRun): Recording {
  const numbers = new Map<TestId, number>();
  function numberOf(test: TestId): number {
    const number = numbers.get(test) ?? numbers.size;
    numbers.set(test, number);
    return number;
  }
  return {
    ...run,
    coverage: [...coverage].map(([file, lines]) => [
      file,
      [...lines].map(([line, tests]) => [line, [...tests].map(numberOf)]),
    ]),
    covering: [...numbers.keys()],
  };
}

function unpack({ coverage, covering, ...run }: Recording): TestRun {
  const named = (numbers: number[]): Set<TestId> => new Set(numbers.map((number) => covering[number] ?? ''));
  return {
    ...run,
    coverage: new Map(
      coverage.map(([file, lines]) => [file, new Map(lines.map(([line, tests]) => [line, named(tests)]))]),
    ),
  };
}
