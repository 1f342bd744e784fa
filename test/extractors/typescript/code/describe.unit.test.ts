import { describe, expect, it } from 'vitest';
import { studyFiles } from '../../../../extractors/typescript/study/notes.js';
import { readPassages } from '../../../../extractors/typescript/syntax/jsdoc.js';
import { tokenize } from '../../../../extractors/typescript/syntax/tokens.js';
import { findViolations } from '../../../../pipeline/gates/black-box.js';
import { judgeLeak } from '../../../../pipeline/gates/leak.js';
import { findSecrets } from '../../../../pipeline/gates/secrets.js';
import { codebaseOf, idsOf, lines, treeOf } from './codebase.js';

function declared(path: string, code: string, names: string[]): string {
  const codebase = codebaseOf({ [path]: code });
  return codebase.declare([...idsOf(codebase, names, false)]);
}

describe('a declaration', () => {
  it('has types and headers, and no body', () => {
    const code = lines(
      'export interface Rates {',
      '  /** In cents. */',
      '  hourly: number',
      '}',
      'export function pay(a: 1): 1',
      'export function pay(a: unknown) { return a }',
      'export const Row = memo(({ id }: Props) => <b>{id}</b>)',
      'export class Board extends Base {',
      "  name = 'Board'",
      '  size = compute()',
      '  constructor(private readonly rota: Rota) { super() }',
      '  async take(): Promise<void> { await this.rota }',
      '  secret() {}',
      '}',
    );
    const names = [
      'Rates',
      'pay',
      'Row',
      'Board',
      'Board.name',
      'Board.size',
      'Board.constructor',
      'Board.take',
    ];
    expect(`${declared('a.tsx', code, names)}\n`).toBe(
      lines(
        ...['```tsx', 'export interface Rates {', '  /** In cents. */', '  hourly: number', '}', ''],
        ...['export function pay(a: 1): 1', '', 'export const Row = memo(({ id }: Props) => { ... })', ''],
        ...[
          'export class Board extends Base {',
          "  name = 'Board'",
          '  size = ...',
          '  constructor(rota: Rota) { ... }',
        ],
        ...['  async take(): Promise<void> { ... }', '}', '```'],
      ),
    );
  });

  it('says where a member goes', () => {
    const code = 'class A { b() { c() } }\nfunction V() {}\nV.prototype.w = function (x) { y() }';
    expect(`${declared('a.js', code, ['A.b', 'V.w'])}\n`).toBe(
      lines(
        '```js',
        'class A { // exists',
        '  b() { ... }',
        '}',
        '',
        'V.prototype.w = function (x) { ... }',
        '```',
      ),
    );
  });

  it('has each file that exports it', () => {
    const { outline } = codebaseOf({
      'index.ts': "export * from './all'",
      'all.ts': "export { default as parse } from './a'",
      'a.ts': 'export default function read() {}',
    });
    expect(outline('a.ts::read').exports).toEqual([
      { file: 'a.ts', as: 'default' },
      { file: 'index.ts', as: 'parse' },
      { file: 'all.ts', as: 'parse' },
    ]);
  });
});

it('reads JSDoc', () => {
  const comment = lines(
    ...[
      '*',
      ' * Reads a {@link Rota#add} or',
      ' * more.',
      ' *',
      ' * Examples:',
      ' *',
      ' *     read(1)',
      ' *',
      ' *     read(2)',
      ' *',
    ],
    ...[
      ' * @param {{ a: string }} [options.b=2] - How many.',
      ' * @param {string} bare',
      ' * @returns {number} The count.',
    ],
    ...[
      ' * @throws {RangeError} If it is late.',
      ' * @example',
      ' * read(3)',
      ' * @see elsewhere',
      ' * @api public',
    ],
  );
  expect(readPassages(comment, 'js')).toEqual([
    { kind: 'text', text: 'Reads a `Rota.add` or more.' },
    { kind: 'example', text: '```js\nread(1)\n\nread(2)\n```' },
    { kind: 'parameter', text: '`options.b` (`{ a: string }`, default `2`): How many.' },
    { kind: 'returns', text: 'Returns `number`: The count.' },
    { kind: 'raises', text: 'Throws `RangeError`: If it is late.' },
    { kind: 'example', text: '```js\nread(3)\n```' },
  ]);
});

it('divides code and prose into tokens', () => {
  const kinds = (text: string) =>
    tokenize(text).map(({ kind, text, binds }) => `${kind}${binds ? '=' : ''} ${text}`);
  expect(kinds("const { a } = this.#b({ c: 'it\\'s' }, /'/g) /* d */")).toEqual([
    ...[
      'keyword const',
      'symbol {',
      'variable= a',
      'symbol }',
      'symbol =',
      'keyword this',
      'symbol .',
      'member #b',
    ],
    ...[
      'symbol (',
      'symbol {',
      'label c',
      'symbol :',
      "text it's",
      'symbol }',
      'symbol ,',
      "text /'/g",
      'symbol )',
      'comment d',
    ],
  ]);
  expect(kinds("Ada's https://a")).toEqual(
    expect.not.arrayContaining([expect.stringMatching(/^(text|comment)/)]),
  );
});

it('studies literals, guards and assertions', () => {
  const code = lines(
    'const NAMES = new Set([',
    "  'a', // first",
    '])',
    'function f(n) {',
    `  if (n < 0) throw new RangeError(\`\${n} is negative\`)`,
    '}',
    "it('has a title', () => { const box = make(item()); expect(box.size).toBe('large') })",
  );
  const notes = studyFiles(treeOf({ 'a.js': code })).get('a.js');
  const valuesOf = (wanted: string) =>
    notes?.mentions.filter(({ kind }) => kind === wanted).map(({ value }) => value);
  expect(notes).toMatchObject({ data: [{ line: 1, code: "['a']" }], guards: [{ line: 5, code: 'n < 0' }] });
  expect(['text', 'template', 'checked', 'expected'].map(valuesOf)).toEqual([
    ['a', ' is negative', 'large'],
    ['{} is negative'],
    ['size', 'box', 'make'],
    ['large'],
  ]);
});

describe('the gates', () => {
  const steps = [
    'const eve = Math.floor(start / DAY) - 1',
    'let nightTotal = 0',
    'nightTotal += eve * 2',
    'check(nightTotal)',
    'return nightTotal',
  ];
  const codebase = codebaseOf({
    'a.ts': lines(
      'export function night(start: number) {',
      '  /* The night before may still be going on. */',
      ...steps,
      '}',
    ),
  });

  it('find a copy whatever block comments it has', () => {
    const workspace = treeOf({
      'old.js': lines(...steps.slice(0, 2), '/*', ' Note.', '*/', ...steps.slice(2)),
    });
    const { gate } = judgeLeak(
      { codebase, functions: ['a.ts::night'], tests: [] },
      { workspace, specs: {}, installedCopies: new Map() },
    );
    expect(gate.summary).toBe('old.js has a copy of a.ts::night');
  });

  it.each([
    ['It adds to `nightTotal`.', ['local']],
    ['```js\nMath.floor(start / DAY) - 1\n```', ['expression']],
    ['The night before may still be going on.', ['comment']],
    ['`night(start)` is never negative.', []],
  ])('read %j as %j', (text, kinds) => {
    const removed = [{ file: 'a.ts', name: 'night', interface: true }] as Parameters<
      typeof findSecrets
    >[0]['removed'];
    const secrets = findSecrets({ codebase, removed, workspace: new Map(), privateNames: [] });
    expect(findViolations(secrets, text).map(({ kind }) => kind)).toEqual(kinds);
  });
});

it('notes stored snapshots, and the properties that outlast a call', () => {
  const code = lines(
    'function A(req) { const own = {}, self = this; own.a = 1; req.b = 2; self.c = 3; }',
    'A.prototype.d = function () {};',
    'expect(a).toMatchSnapshot(); t.assert.snapshot(b); store.snapshot();',
  );
  const mentions = studyFiles(treeOf({ 'a.js': code })).get('a.js')?.mentions ?? [];
  const valuesOf = (wanted: string) => mentions.flatMap(({ kind, value }) => (kind === wanted ? value : []));
  expect([valuesOf('stored'), valuesOf('snapshot')]).toEqual([
    ['b', 'c'],
    ['toMatchSnapshot', 'snapshot'],
  ]);
});
