import type { EventEmitter } from 'node:events';
import type { Ending } from '../protocol/messages.js';
import { failed, PASSED, skipped } from '../report/failure.js';
import type { Declared, Session } from '../report/session.js';

/** A test or a hook. */
export interface MochaTest {
  type: string;
  title: string;
  file?: string;
  parent?: MochaSuite;
  /** The first try, of which this is a copy. */
  _retriedTest?: MochaTest;
  callback?(error: Error): void;
}

export interface MochaSuite extends EventEmitter {
  title: string;
  file?: string;
  tests: MochaTest[];
  suites: MochaSuite[];
  addTest(test: MochaTest): unknown;
  hasOnly?(): boolean;
  filterOnly?(): void;
}

export interface MochaRunner extends EventEmitter {
  currentRunnable?: MochaTest;
}

/** Names the tests, and takes out those that are not to run. */
export function selectTests(
  session: Session,
  root: MochaSuite,
  addSuite: (title: string) => MochaSuite,
): void {
  session.declare(testsIn(root));
  const canaries = root.tests.filter(({ title }) => session.isCanary(title));
  if (root.hasOnly?.()) root.filterOnly?.();

  function prune(suite: MochaSuite): void {
    suite.tests = suite.tests.filter((test) => session.isSelected(test) && !canaries.includes(test));
    Object.assign(suite, { _onlyTests: [], _onlySuites: [] });
    for (const inner of suite.suites) prune(inner);
  }
  prune(root);

  // Tests outside any suite run first, but canaries must see what the others have changed.
  if (canaries.length === 0) return;
  const last = addSuite('canaries');
  for (const canary of canaries.filter((each) => session.isSelected(each))) last.addTest(canary);
}

function testsIn(suite: MochaSuite, groups: MochaSuite[] = [suite]): Declared[] {
  const own = suite.tests.map((test) => {
    const titles = [...groups.slice(1), test].map(({ title }) => title);
    return { test, path: test.file ?? suite.file ?? '', groups, titles };
  });
  return [...own, ...suite.suites.flatMap((inner) => testsIn(inner, [...groups, inner]))];
}

export function followRunner(session: Session, runner: MochaRunner): void {
  const endings = new Map<MochaTest, Ending>();
  const brokenSuites = new Map<MochaSuite | undefined, Ending>();
  let current: MochaTest | undefined;
  const original = (test: MochaTest): MochaTest => test._retriedTest ?? test;

  runner.on('suite', (suite: MochaSuite) => session.enter(suite, suite.file ?? testsIn(suite)[0]?.path));
  runner.on('test', (each: MochaTest) => {
    const test = original(each);
    if (test !== current) session.begin(test, () => endings.get(test) ?? skipped());
    current = test;
  });
  runner.on('pass', (test: MochaTest) => {
    if (!endings.has(original(test))) endings.set(original(test), PASSED);
  });
  runner.on('hook', ({ title }: MochaTest) => {
    if (title.startsWith('"after all"')) session.settle();
  });
  runner.on('fail', (culprit: MochaTest, error: unknown) => {
    const isHook = culprit.type === 'hook';
    const ending = failed(error, isHook ? 'error' : 'failed');
    if (isHook) brokenSuites.set(culprit.parent, ending);
    const test = isHook ? (/^"\w+ each"/.test(culprit.title) ? current : undefined) : original(culprit);
    if (!test || endings.get(test)?.failure) return;
    endings.set(test, ending);
    // It may have ended already, as when it calls `done` twice.
    if (test !== current || session.current === undefined) session.report(test, ending);
  });
  runner.on('suite end', (suite: MochaSuite) => {
    session.settle();
    // A hook that fails ends its suite.
    const ending = brokenSuites.get(suite) ?? (suite.title === '' && !suite.file ? skipped() : undefined);
    if (ending) for (const { test } of testsIn(suite)) session.reportIfUnfinished(test, ending);
  });
  runner.on('pending', (test: MochaTest) => {
    if (test !== current) session.reportIfUnfinished(test, skipped());
  });

  // With no timer of Mocha's, a test that waits for nothing would end the process.
  const failIdle = (): void => {
    setImmediate(() =>
      runner.currentRunnable?.callback?.(new Error('The test waits for something that never comes.')),
    );
  };
  process.on('beforeExit', failIdle);
  runner.on('end', () => {
    process.off('beforeExit', failIdle);
    session.leave();
    session.done();
  });
}
