import type { Assignment } from '../protocol/job.js';
import type { Ending } from '../protocol/messages.js';
import type { DeclareTest } from '../report/canary.js';
import { failed, PASSED, skipped } from '../report/failure.js';
import { type Declared, Session } from '../report/session.js';
import { COMPARISONS, meetsWildcard, WILDCARD_MESSAGE } from '../report/wildcards.js';

export const ASSIGNMENT_KEY = 'featcarve';

interface Task {
  name: string;
  mode: string;
  concurrent?: boolean;
  shuffle?: boolean;
  fails?: boolean;
  /** Only a suite has them, and a file is a suite. */
  tasks?: Task[];
  filepath?: string;
  result?: { state: string; errors?: unknown[] };
}

/** A suite whose callback has yet to run. */
interface Collector {
  tasks: Partial<Collector>[];
  collect(...args: unknown[]): Promise<unknown>;
}

interface Runner {
  onBeforeCollect?(paths: string[]): unknown;
  extendTaskContext?(context: { task: Task }): unknown;
  onCollected?(files: Task[]): unknown;
  onBeforeRunSuite?(suite: Task): unknown;
  onBeforeRunTask?(test: Task): unknown;
  onAfterRunTask?(test: Task): unknown;
  onAfterRunSuite?(suite: Task): unknown;
  onAfterRunFiles?(files: Task[]): unknown;
}

type Method = (this: { _obj: unknown }, ...args: unknown[]) => unknown;
interface Chai {
  Assertion: { overwriteMethod(name: string, wrap: (original: Method) => Method): void; prototype: object };
}

interface VitestModule {
  chai: Chai;
  test: DeclareTest;
  vi: { resetModules(): void };
}

type Realm = typeof globalThis & { __vitest_worker__?: { providedContext: Record<string, Assignment> } };

/** A worker may serve several files, and make a runner for each. */
let shared: Session | undefined;
let sharesWorker = false;

function openSession(realm: Realm, { chai, test }: VitestModule): Session {
  const provided = realm.__vitest_worker__?.providedContext ?? {};
  const assignment = provided[ASSIGNMENT_KEY];
  delete provided[ASSIGNMENT_KEY];
  if (!shared) {
    if (!assignment) throw new Error('This version of Vitest is not supported.');
    shared = new Session(assignment);
    sharesWorker = assignment.sharesWorker ?? false;
    refuseWildcards(chai, shared);
  }
  shared.install(realm, test);
  return shared;
}

/** Makes the class that Vitest's option `runner` asks for. */
export function extendRunner(
  Base: new (config: unknown) => Runner,
  currentSuite: () => Collector,
  vitest: VitestModule,
  realm: Realm,
): new (
  config: unknown,
) => Runner {
  return class extends Base {
    readonly #session = openSession(realm, vitest);
    #path: string | undefined;

    override onBeforeCollect(paths: string[]): unknown {
      openSession(realm, vitest);
      this.#path = paths[0];
      followHelpers(this.#session, currentSuite);
      this.#session.load(this.#path ?? '');
      return super.onBeforeCollect?.(paths);
    }

    override extendTaskContext(context: { task: Task }): unknown {
      this.#session.created(context.task);
      return super.extendTaskContext?.(context) ?? context;
    }

    override onCollected(files: Task[]): unknown {
      for (const file of files) {
        const path = file.filepath ?? '';
        if (file.result?.state === 'fail') this.#session.unloaded(path, file.result.errors?.[0]);
        else {
          this.#session.declare(testsIn(file, path));
          select(file, this.#session);
        }
      }
      return super.onCollected?.(files);
    }

    override onBeforeRunSuite(suite: Task): unknown {
      this.#session.enter(suite, this.#path);
      return super.onBeforeRunSuite?.(suite);
    }

    override onBeforeRunTask(test: Task): unknown {
      this.#session.begin(test, () => endingOf(test));
      return super.onBeforeRunTask?.(test);
    }

    override onAfterRunTask(test: Task): unknown {
      this.#session.settle(test);
      return super.onAfterRunTask?.(test);
    }

    override onAfterRunFiles(files: Task[]): unknown {
      for (const { test, groups } of files.flatMap((file) => testsIn(file, ''))) {
        const broken = (groups as Task[]).findLast(({ result }) => result?.errors?.length);
        const isSkipped = !broken || [test as Task, ...(groups as Task[]).slice(1)].every(isMarkedToSkip);
        this.#session.reportIfUnfinished(
          test,
          isSkipped ? skipped() : failed(broken.result?.errors?.[0], 'error'),
        );
      }
      this.#session.leave();
      if (sharesWorker) vitest.vi.resetModules();
      return super.onAfterRunFiles?.(files);
    }
  };
}

function isMarkedToSkip({ mode }: Task): boolean {
  return mode === 'skip' || mode === 'todo';
}

function testsIn(suite: Task, path: string, groups: Task[] = [suite]): Declared[] {
  return (suite.tasks ?? []).flatMap((task) => {
    if (task.tasks) return testsIn(task, path, [...groups, task]);
    return { test: task, path, groups, titles: [...groups.slice(1), task].map(({ name }) => name) };
  });
}

/** Whether anything in the task is left to run. */
function select(task: Task, session: Session): boolean {
  Object.assign(task, { concurrent: false, shuffle: false });
  const isWanted =
    task.tasks?.map((each) => select(each, session)).includes(true) ?? session.isSelected(task);
  if (!isWanted) task.mode = 'skip';
  return isWanted;
}

function endingOf({ result, fails }: Task): Ending {
  if (result?.state === 'fail') return failed(result.errors?.[0]);
  if (result?.state !== 'pass') return skipped();
  return fails ? { outcome: 'xfailed', failure: null } : PASSED;
}

/** Vitest runs a `describe` callback later, when the helper that called `describe` has long returned. */
function followHelpers(session: Session, currentSuite: () => Collector): void {
  let known = 0;
  session.onCall = (next) => {
    const [{ call }, { tasks }] = [session, currentSuite()];
    for (const suite of call !== undefined && next === undefined ? tasks.slice(known) : []) {
      const { collect } = suite;
      if (!collect) continue;
      suite.collect = async (...args) => {
        session.call = call;
        return collect.apply(suite, args).finally(() => {
          session.call = undefined;
        });
      };
    }
    known = tasks.length;
  };
}

function refuseWildcards({ Assertion }: Chai, session: Session): void {
  for (const name of Object.keys(COMPARISONS).filter((each) => each in Assertion.prototype))
    Assertion.overwriteMethod(name, (original) => {
      return function (...args) {
        if (!meetsWildcard(name, this._obj, args)) return original.apply(this, args);
        session.reportWildcard();
        throw new Error(WILDCARD_MESSAGE);
      };
    });
}
