import { expect, test } from 'vitest';
import { type Part, writeScenario } from '../../../../extractors/python/study/scenario-text.js';
import { casesToConfirm, confirmedScenarios } from '../../../../extractors/python/study/scenarios.js';
import type { Choice } from '../../../../extractors/seam/observation.js';
import { treeOf } from '../../../support/git-fixtures.js';

const TEST = 'tests/test_stock.py::test_stock';
const code = (code: string, output = ''): Part => ({
  kind: 'code',
  code,
  output,
  runs_feature: output !== '',
});
const command = (output: string, more = {}): Part => ({
  ...{ kind: 'command', variables: {}, program: 'stock', words: ['tea'], input: '', output, status: 0 },
  ...more,
});
const scenario = (parts: Part[], change = {}) => ({
  ...{
    test: TEST,
    change,
    parts,
    set_up: [],
    fixtures: [],
    implicit: [],
    lines: ['shop.py:3'],
    is_complete: true,
  },
});
const confirm = (
  first: Part[],
  second: Part[],
  { choices = [] as Choice[], change = {}, original = undefined as Part[] | undefined } = {},
) =>
  confirmedScenarios(
    [...(original ? [scenario(original)] : []), scenario(first, change)],
    [scenario(second, change)],
    {
      choices,
      errors: new Set(['LookupError']),
    },
  );

test("a command line is one that a shell would run, whatever its test's words", () => {
  const typed = command('ok\n```\n', {
    words: ['a b', '$(x)'],
    input: '100%\n',
    variables: { HOME: 'my home' },
  });
  expect(writeScenario([typed]).transcript).toBe(
    "````console\n$ printf '100%%\\n' | HOME='my home' stock 'a b' '$(x)'\nok\n```\n````",
  );
});

test("a short look is a sentence, unless it reads one of the example's variables", () => {
  const ending = (look: string) =>
    writeScenario([code('item = add(1)'), command('1'), code(look, '1')]).transcript;
  expect(ending('Stock.item.count()')).toContain('Then `Stock.item.count()` is `1`.');
  expect(ending('item.count')).toContain('Then:\n\n```pycon\n>>> item.count\n1\n```');
});

test('set-up goes into the lead-in while it is short and assigns nothing', () => {
  expect(writeScenario([code('add(1)'), command('1')]).given).toBe('after `add(1)`');
  expect(writeScenario([code('item = add(1)'), command('1')])).toMatchObject({
    given: 'after this set-up',
    transcript: '```python\nitem = add(1)\n```\n\n```console\n$ stock tea\n1\n```',
  });
});

test('what two runs answer differently is a gap, and an answer that is all gap is no example', () => {
  expect(confirm([command('order 17 placed')], [command('order 94 placed')])[0]?.transcript).toContain(
    'order … placed',
  );
  expect(confirm([code('ticket()', "'a1'")], [code('ticket()', "'b2'")])).toEqual([]);
});

test('an error that no test met is no example', () => {
  const raising = (type: string) => [
    code('sell()', `Traceback (most recent call last):\n  ...\n${type}: no`),
  ];
  expect(confirm(raising('LookupError'), raising('LookupError'))).toHaveLength(1);
  expect(confirm(raising('OSError'), raising('OSError'))).toEqual([]);
});

test.for<[Choice['kind'], string, object, boolean]>([
  ['text', '[green]in stock', {}, true],
  ['text', 'sold out', {}, false],
  ['key', 'sto', {}, false],
  ['bound', '', {}, true],
  ['bound', '', { 3: '4' }, false],
])('whether the %s %j is shown, with the change %j: %s', ([kind, value, change, isShown]) => {
  const choices = [{ id: 'choice', kind, value, label: '', lines: [], tests: [TEST] }];
  const [example] = confirm([command('3 in stock')], [command('3 in stock')], {
    ...{ choices, change },
    original: Object.keys(change).length > 0 ? [command('2 in stock')] : undefined,
  });
  expect(example?.reveals).toEqual(isShown ? ['choice'] : []);
});

test.for<[string, string, boolean]>([
  ['add(due=datetime.now())', 'due in 2 hours', true],
  ['add(due=datetime.now())', 'due at 14:05', false],
  ['add(due=datetime.now())', 'due on Tuesday', false],
  ['add(timeout=0.01)', 'done', false],
  ['add()', 'week of Monday', false],
  ["freeze_time('2001-01-01').start()", 'week of Monday', true],
])('whether %s, answered by %j, would hold on any day: %s', ([setUp, output, holds]) => {
  const tree = treeOf({ 'shop.py': 'def week():\n    pass\n    day = date.today()\n' });
  const cases = [{ id: TEST, opening: { id: TEST, file: '', name: '', holder: null } }];
  expect(casesToConfirm(cases, [scenario([code(setUp), command(output)])], [], tree)).toHaveLength(
    Number(holds),
  );
});

test("other inputs that change only what varies anyway leave the test's own example", () => {
  const ticket = (id: string) => [code('expected = 4'), command(`ticket ${id}`)];
  expect(confirm(ticket('b'), ticket('c'), { change: { 3: '4' }, original: ticket('a') })).toEqual([]);
});

test("a fake server's answer cannot leave its line", () => {
  const exchange = {
    kind: 'request',
    request: 'GET /',
    sent: '',
    sent_headers: {},
    headers: {},
    type: '',
  } as const;
  const sent: Part = {
    kind: 'sent',
    tells_answer: true,
    exchange: { ...exchange, status: 200, body: 'a\r\r# b\nc' },
  };
  expect(writeScenario([code('fetch()', '1'), sent]).given).toBe('if `GET /` gives `a\\r\\r# b\\nc`');
});

test('a body stands apart from its headers, a long run is cut short, and a look is not repeated', () => {
  const asked = { kind: 'request', request: 'GET /', sent: '', sent_headers: {}, type: '' } as const;
  const request: Part = { ...asked, status: 200, headers: { ETag: 'a' }, body: '*'.repeat(400) };
  expect(writeScenario([request, request]).transcript).toBe(
    '```http\nGET /\n\n200 OK\nETag: a\n\n********…\n```',
  );
});

test.for([
  ['add()', 'bought … years ago'],
  ["add('7 years ago')", 'bought 7 years ago'],
  ["freeze_time('2001-01-01').start()", 'bought 7 years ago'],
])('after %s, an age reads %j', ([setUp = '', text = '']) => {
  const parts = [code(setUp), command('bought 7 years ago')];
  expect(confirm(parts, parts)[0]?.transcript).toContain(text);
});

const asked = (request: string, status = 200): Part => ({
  ...{ kind: 'request', request, status, sent_headers: {}, sent: '', type: '', headers: {}, body: '' },
});

test.for<[string, Part[], string[]]>([
  ['a repeated pair', ['/a', '/b', '/a', '/b'].map((path) => asked(`GET ${path}`)), ['GET /a', 'GET /b']],
  [
    'a repeat that uses up a limit',
    [asked('GET /a'), asked('GET /a'), asked('GET /a', 429)],
    Array(3).fill('GET /a'),
  ],
  [
    'methods with one answer',
    ['POST', 'PUT', 'PATCH', 'POST'].map((method) => asked(`${method} /a`)),
    ['# The same with PUT and PATCH', 'POST /a', 'POST /a'],
  ],
])('of %s, only what says something is shown', ([, parts, lines]) => {
  expect(writeScenario(parts).transcript.match(/^[#A-Z].*/gm)).toEqual(lines);
});

test('a None is printed, since a session would show nothing for it', () => {
  expect(writeScenario([code('shelf.peek()', 'None')]).transcript).toBe(
    '```pycon\n>>> print(shelf.peek())\nNone\n```',
  );
});
