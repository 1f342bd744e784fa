import type { Ending } from '../protocol/messages.js';
import { failed, PASSED, skipped } from '../report/failure.js';
import type { Declared, Session } from '../report/session.js';
import { COMPARISONS, meetsWildcard, WILDCARD_MESSAGE } from '../report/wildcards.js';

interface Entry {
  name: string;
  mode?: string;
  /** Only a `describe` block has them. */
  children?: Entry[];
  /** Jest 25 keeps these apart from the inner blocks. */
  tests?: Entry[];
  concurrent?: boolean;
  failing?: boolean;
  status?: string | null;
  errors?: unknown[];
}

interface State {
  rootDescribeBlock: Entry;
  currentDescribeBlock: Entry;
}

interface Event {
  name: string;
  test?: Entry;
  hook?: object;
  describeBlock?: Entry;
}

export interface JestEnvironment {
  global: typeof globalThis;
  handleTestEvent?(event: Event, state: State): unknown;
}

/** The longest time that a timer takes. Only the supervisor times tests. */
export const NEVER = 2 ** 31 - 1;

type Matcher = (received: unknown, ...args: unknown[]) => unknown;

/** Listens to one test file, after any listener that its environment has. */
export function followCircus(session: Session, environment: JestEnvironment, path: string): void {
  const own = environment.handleTestEvent?.bind(environment);
  session.install(environment.global);

  function follow({ name, test, hook, describeBlock }: Event, state: State): void {
    if (name === 'add_test') session.created(entriesOf(state.currentDescribeBlock).at(-1) ?? {});
    if (name === 'run_start') {
      refuseWildcards(environment.global, session);
      const tests = testsIn(state.rootDescribeBlock, path);
      session.declare(tests);
      for (const { test } of tests)
        Object.assign(test, { concurrent: false }, session.isSelected(test) ? {} : { mode: 'skip' });
    }
    if (name === 'run_describe_start' && describeBlock) session.enter(describeBlock, path);
    // A test or a hook may have a limit of its own, and so may a file.
    if (name === 'test_start' || name === 'hook_start') Object.assign(hook ?? test ?? {}, { timeout: NEVER });
    if (name === 'test_start' && test) session.begin(test, () => endingOf(test));
    if (/^test_(done|skip|todo)$/.test(name)) session.settle(test);
  }

  environment.handleTestEvent = (event, state) => {
    follow(event, state);
    return own?.(event, state);
  };
}

function entriesOf({ children = [], tests = [] }: Entry): Entry[] {
  return [...children, ...tests.filter((test) => !children.includes(test))];
}

function testsIn(block: Entry, path: string, groups: Entry[] = [block]): Declared[] {
  return entriesOf(block).flatMap((entry) => {
    if (entry.children) return testsIn(entry, path, [...groups, entry]);
    return { test: entry, path, groups, titles: [...groups.slice(1), entry].map(({ name }) => name) };
  });
}

function endingOf({ status, errors = [], failing }: Entry): Ending {
  // An error may come with a second, which says where the test was declared.
  const error = Array.isArray(errors[0]) ? (errors[0][0] ?? errors[0][1]) : errors[0];
  // Of an error from `node:assert`, Jest keeps only a message of its own.
  const isRewritten = Object.keys(Object(error)).join() === 'message' && !error.name;
  if (errors.length > 0) return failed(isRewritten ? { ...error, name: 'AssertionError' } : error);
  if (status !== 'done') return skipped();
  return failing ? { outcome: 'xfailed', failure: null } : PASSED;
}

function refuseWildcards(realm: object, session: Session): void {
  const registry = (realm as Record<symbol, { matchers: Record<string, Matcher> } | undefined>)[
    Symbol.for('$$jest-matchers-object')
  ];
  for (const name of Object.keys(COMPARISONS)) {
    const original = registry?.matchers[name];
    if (!original) continue;
    registry.matchers[name] = new Proxy(original, {
      apply(_, context: unknown, [received, ...args]: unknown[]): unknown {
        if (!meetsWildcard(name, received, args)) return original.call(context, received, ...args);
        session.reportWildcard();
        throw new Error(WILDCARD_MESSAGE);
      },
    });
  }
}
