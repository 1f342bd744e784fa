// Each check is false, and so throws. A check that a library lacks throws too.

import { createRequire } from 'node:module';

// biome-ignore lint/suspicious/noExplicitAny: the checks are for several libraries, and most fit only one
type Library = any;

export type DeclareTest = (title: string, body: () => unknown) => unknown;

const nothing = (): void => {};
const wrong = (): never => {
  throw new Error('one thing');
};

const EXPECTATIONS: ((expect: Library) => unknown)[] = [
  ...['toBe', 'toEqual', 'toStrictEqual', 'toBeCloseTo', 'toBeGreaterThan', 'toBeGreaterThanOrEqual'].map(
    (matcher) => (expect: Library) => expect(1)[matcher](2),
  ),
  ...['toBeLessThan', 'toBeLessThanOrEqual'].map((matcher) => (expect: Library) => expect(2)[matcher](1)),
  ...['toBeFalsy', 'toBeNull', 'toBeUndefined', 'toBeNaN', 'toHaveBeenCalled', 'toHaveBeenCalledOnce'].map(
    (matcher) => (expect: Library) => expect('one')[matcher](),
  ),
  ...['CalledTimes', 'CalledWith', 'LastCalledWith', 'NthCalledWith'].map(
    (matcher) => (expect: Library) => expect('one')[`toHaveBeen${matcher}`](1),
  ),
  (expect) => expect([1]).toContainEqual(2),
  (expect) => expect(nothing).toThrowError(),
  ...['toEqual', 'toStrictEqual', 'toMatchObject'].map(
    (matcher) => (expect: Library) => expect({ one: [1] })[matcher]({ one: [2] }),
  ),
  ...['toMatch', 'toContain', 'toHaveProperty'].map(
    (matcher) => (expect: Library) => expect('one')[matcher]('two'),
  ),
  ...['toBeTruthy', 'toBeDefined'].map((matcher) => (expect: Library) => expect(undefined)[matcher]()),
  (expect) => expect([]).toHaveLength(1),
  (expect) => expect({}).toBeInstanceOf(Date),
  (expect) => expect(1).not.toBe(1),
  (expect) => expect(nothing).toThrow(),
  (expect) => expect(wrong).toThrow('another'),
  (expect) => expect(1).to.equal(2),
  (expect) => expect([1]).to.eql([2]),
  (expect) => expect([1]).to.deep.equal([2]),
  (expect) => expect('one').to.contain('two'),
  (expect) => expect(nothing).to.throw(),
];

/** The arguments with which each function of `node:assert`, and of Chai's `assert`, fails. */
const ASSERTIONS: Record<string, unknown[]> = {
  ok: [false],
  isTrue: [false],
  isFalse: [true],
  equal: [1, 2],
  strictEqual: [1, 2],
  notEqual: [1, 1],
  notStrictEqual: [1, 1],
  deepEqual: [{ one: [1] }, { one: [2] }],
  deepStrictEqual: [{ one: [1] }, { one: [2] }],
  match: ['one', /two/],
  throws: [nothing],
};

/** Chai's `should` and should.js hang their assertions on every value. */
const SHOULD = [(one: Library) => one.should.equal(2), (one: Library) => one.should.eql(2)];

function checksOf(name: string, tool: () => Library): (() => unknown)[] {
  if (name === 'chai') return ['expect', 'assert'].flatMap((part) => checksOf(part, () => tool()[part]));
  if (name === 'expect') return EXPECTATIONS.map((check) => () => check(tool()));
  const methods = Object.entries(ASSERTIONS);
  if (name === 'assert')
    return [
      () => tool()(false),
      ...methods.map(
        ([method, args]) =>
          () =>
            tool()[method](...args),
      ),
    ];
  return methods
    .filter(([method]) => method === name)
    .map(
      ([, args]) =>
        () =>
          tool()(...args),
    );
}

/** The body of a canary. It passes if any assertion fails to fail. Without assertions, it only rejects. */
function runCanary(context?: Library, tools?: [name: string, tool: () => Library][]): unknown {
  if (!tools) return Promise.reject(new Error('a canary, which must fail'));
  const fromContext = ['assert', 'expect'].flatMap((name) => checksOf(name, () => context[name]));
  const own = tools.flatMap(([name, tool]) => checksOf(name, tool));
  for (const check of [...own, ...fromContext, ...SHOULD.map((each) => () => each(1))]) {
    try {
      check();
      return undefined;
    } catch {
      // As it should.
    }
  }
  throw new Error('a canary, which must fail');
}

/** What the code of canaries calls. Its `test` is for a file that declares its own through a wrapper. */
export function canaryFor(
  realm: object,
  declare: DeclareTest | undefined,
): typeof runCanary & { test: DeclareTest } {
  const test: DeclareTest = (title, body) => {
    const { it, test } = realm as Record<string, DeclareTest | undefined>;
    return (declare ?? it ?? test ?? createRequire(process.execPath)('node:test').test)(title, body);
  };
  return Object.freeze(Object.assign(runCanary.bind(undefined), { test }));
}
