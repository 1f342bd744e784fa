import { fingerprint } from '../base/fingerprint.js';
import { Memo } from '../base/memo.js';
import { measureSlowdown } from '../base/slowdown.js';
import type { TestId } from '../dataset/schema/test-id.js';
import type { Observed } from '../extractors/seam/observation.js';
import type { Project } from '../extractors/seam/project.js';
import {
  type RunRequest,
  type RunTests,
  type TestRun,
  type TestRunner,
  wasStopped,
} from '../extractors/seam/test-run.js';
import type { Tree } from '../tree/tree.js';

/**
 * Keeps each result of an extraction under the files and the request that gave it. That is how an extraction
 * resumes, and why a changed option costs only the runs that it changes.
 */
export class RunMemory {
  /** A quieter machine might have given another result, so the extraction must not count as finished. */
  isInDoubt = false;

  constructor(
    private readonly settings: { force: boolean; timeout?: number },
    private readonly isBusy: () => boolean = () => measureSlowdown() > 1,
  ) {}

  /** The same project, with its results kept. */
  remembering(project: Project): Project {
    const memo = new Memo(fingerprint(project.identity, this.settings.timeout), this.settings.force);
    const kept =
      <Inputs extends unknown[], T>(name: string, work: (...inputs: Inputs) => Promise<T>) =>
      (...inputs: Inputs): Promise<T> =>
        memo.remember([name, inputs], () => work(...inputs));
    const keptIf =
      <Request extends Timed, T>(
        name: string,
        work: (tree: Tree, request: Request) => Promise<T>,
        isSure: (value: T) => boolean,
      ) =>
      (tree: Tree, request: Request): Promise<T> =>
        memo.remember([name, tree, keyOf(request)], () => work(tree, request), isSure);
    const { mutator, observe, standalone } = project;
    return {
      ...project,
      tests: rememberingTests(project.tests, memo, (run) => this.#isSure(run)),
      mutator: mutator && {
        ...mutator,
        run: keptIf('mutants', mutator.run, ({ results }) =>
          results.every(({ status }) => status !== 'unknown'),
        ),
      },
      findInvalid: kept('invalid', project.findInvalid),
      study: kept('study', project.study),
      observe: observe && keptIf('observations', observe, (observed) => this.#isWhole(observed)),
      findInstalledCopies: kept('copies', project.findInstalledCopies),
      standalone: standalone && (() => this.remembering(standalone())),
    };
  }

  /** Many a cut or a stub hangs on any machine, so a hang alone leaves no doubt. */
  #isSure(run: TestRun): boolean {
    const isStopped = wasStopped(run);
    const isDoubtful = run.status === 'timed-out' || ((isStopped || gaveUp(run)) && this.isBusy());
    this.isInDoubt ||= isDoubtful;
    return !isStopped && !isDoubtful;
  }

  #isWhole({ isCutShort }: Observed): boolean {
    if (isCutShort && this.isBusy()) this.isInDoubt = true;
    return !isCutShort;
  }
}

function gaveUp({ results }: TestRun): boolean {
  return [...results.values()].some(({ problem }) => problem?.type === 'GivenUp');
}

type Timed = Pick<RunRequest, 'limits' | 'onCount'>;

/** Limits follow the times of the untouched suite, which vary. Like the progress callback, they affect no run that is kept. */
function keyOf({ limits: _limits, onCount: _onCount, ...request }: Timed): object {
  return request;
}

class NotRecorded extends Error {}

function rememberingTests(tests: TestRunner, memo: Memo, isSure: (run: TestRun) => boolean): TestRunner {
  /** A run sees what the earlier ones left, so a series is replayed whole or not at all. */
  async function repeatedly<T>(tree: Tree, work: (run: RunTests) => Promise<T>): Promise<T> {
    const asked: object[] = [];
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
    let areSure = true;
    const { result, asked, runs } = await tests.repeatedly(tree, async (run) => {
      const [asked, runs]: [object[], TestRun[]] = [[], []];
      const result = await work(async (request) => {
        const outcome = await run(request);
        asked.push(keyOf(request));
        runs.push(outcome);
        // At once, since `work` may throw over it.
        if (!isSure(outcome)) areSure = false;
        return outcome;
      });
      return { result, asked, runs };
    });
    if (!areSure) return result;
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
