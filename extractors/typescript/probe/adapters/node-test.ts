import { createHook } from 'node:async_hooks';
import { resolve } from 'node:path';
import type { Assignment } from '../protocol/job.js';
import type { Ending } from '../protocol/messages.js';
import { failed, PASSED, skipped } from '../report/failure.js';
import { Session } from '../report/session.js';

/** Node's object for a test, a suite or a hook. A reporter hears of it too late to time it or to leave it out. */
interface NodeTest {
  name: string;
  /** Null for the root. */
  parent: NodeTest | null;
  subtests: NodeTest[];
  fn(): void;
  concurrency: number;
  passed: boolean;
  skipped: boolean;
  isTodo: boolean;
  error: { cause?: unknown; failureType?: string } | null;
  start(...args: unknown[]): unknown;
  run(...args: unknown[]): unknown;
  postRun(...args: unknown[]): unknown;
}

const OWN_OPTION = /^--test-reporter|\/node-test\.cjs$/;

/** How long a process may live on after its last test, as for a server that a failed test left open. */
const LINGER_MS = 5_000;
// Bound now, because tests fake the time.
const [startTimer, stopTimer] = [setTimeout, clearTimeout];

/** Follows the tests of the file that this process runs. A subtest is a part of its test. */
export function followNodeTests(assignment: Assignment): void {
  const path = resolve(process.argv[1] ?? '');
  const session = new Session(assignment);
  const declared = new Set<NodeTest>();
  const unfinished = new Set<NodeTest>();
  /** Tests and suites, from being queued to their end. */
  const pending = new Set<NodeTest>();
  let lingering: NodeJS.Timeout | undefined;
  let loadError: unknown;
  let isIdle = false;
  // Children would inherit them.
  process.execArgv = process.execArgv.filter((option) => !OWN_OPTION.test(option));

  /** Whether it is a test that has an id. */
  function declare(test: NodeTest): boolean {
    const groups = groupsOf(test);
    if (test.constructor.name !== 'Test' || !isOutermost(test)) return false;
    if (declared.has(test)) return true;
    declared.add(test);
    session.declare([{ test, path, groups, titles: [...groups.slice(1), test].map(({ name }) => name) }]);
    return true;
  }

  function follow(test: NodeTest): void {
    const { start, run, postRun } = test;
    session.created(test);
    test.start = function (...args): unknown {
      if (this.parent) pending.add(this);
      stopTimer(lingering);
      if (this.parent && isOutermost(this)) this.parent.concurrency = 1;
      return start.apply(this, args);
    };
    test.run = function (...args): unknown {
      if (isSuite(this) && isOutermost(this)) session.enter(this, path);
      if (declare(this)) {
        if (!session.isSelected(this)) Object.assign(this, { fn: () => {}, skipped: true });
        unfinished.add(this);
        session.begin(this, () => endingOf(this));
      }
      return run.apply(this, args);
    };
    test.postRun = function (...args): unknown {
      const isTest = declare(this);
      const result = postRun.apply(this, args);
      unfinished.delete(this);
      if (isTest) session.reportIfUnfinished(this, endingOf(this));
      // As when its callback throws, so that some of its tests were never declared.
      else if (isSuite(this) && isOutermost(this) && this.error?.failureType === 'testCodeFailure')
        session.unloaded(path, this.error.cause);
      if (pending.delete(this) && pending.size === 0) lingering = startTimer(finish, LINGER_MS).unref();
      return result;
    };
  }

  createHook({
    init(_id, type, _trigger, resource): void {
      if (type === 'Test' && resource.constructor.name !== 'TestHook') follow(resource as NodeTest);
    },
  }).enable();

  function finish(): void {
    session.leave();
    session.done();
  }

  function hear(event: unknown, error: unknown): void {
    const isLoading = session.current === undefined && declared.size === 0;
    if (event === 'uncaughtExceptionMonitor' && isLoading) loadError ??= error;
    if (event === 'beforeExit') isIdle = true;
    if (event !== 'exit') return;
    const isForced = assignment.suite.node_args.includes('--test-force-exit');
    if (loadError !== undefined) session.unloaded(path, loadError);
    if (loadError !== undefined || (unfinished.size === 0 && (isIdle || isForced))) finish();
  }

  // Listeners would not do, since some tests remove them all.
  const emit = process.emit as (...args: unknown[]) => boolean;
  process.emit = function (this: unknown, ...args: unknown[]): boolean {
    hear(args[0], args[1]);
    return emit.apply(this, args);
  } as typeof process.emit;
  session.install(globalThis);
  session.load(path);
}

function isSuite(test: NodeTest): boolean {
  return test.constructor.name === 'Suite';
}

/** The root, and then each suite or test around it. */
function groupsOf({ parent }: NodeTest): NodeTest[] {
  return parent ? [...groupsOf(parent), parent] : [];
}

function isOutermost(test: NodeTest): boolean {
  return Boolean(test.parent) && groupsOf(test).slice(1).every(isSuite);
}

function endingOf(test: NodeTest): Ending {
  if (test.skipped || test.isTodo) return skipped();
  if (test.passed) return PASSED;
  const isCancelled = test.error?.failureType === 'cancelledByParent';
  const culprit = (isCancelled && groupsOf(test).findLast(({ error }) => error)) || test;
  return failed(
    causeOf(culprit),
    isCancelled || test.error?.failureType === 'hookFailed' ? 'error' : 'failed',
  );
}

function causeOf({ error, subtests }: NodeTest): unknown {
  const inner = error?.failureType === 'subtestsFailed' ? subtests.find((each) => each.error) : undefined;
  return inner ? causeOf(inner) : (error?.cause ?? error);
}
