import { expect, test } from 'vitest';
import { rewriter } from '../../../../extractors/python/rewrite/rewriter.js';
import type { Twist } from '../../../../extractors/seam/rewriter.js';
import { otherKeys, rewordings } from '../../../../pipeline/variants/words/thesaurus.js';
import { applyEdits } from '../../../../tree/tree.js';
import { treeOf } from '../../../support/git-fixtures.js';
import { projectOf } from '../edit/project.js';

/** The feature and its tests after the first twist of a kind. Every test is taken to run every line. */
function twisted(
  kind: Twist['kind'],
  code: string,
  tests: string,
  rest = '',
  more = {},
): string[] | undefined {
  const modules = { 'shop/a.py': code, 'shop/rest.py': rest, 'tests/test_a.py': tests };
  const [tree, project] = [treeOf({ ...modules, ...more }), projectOf(treeOf(modules))];
  const definitions = [...project.symbols.values()].map(({ definition }) => definition);
  const feature = definitions.filter(({ file }) => file === 'shop/a.py');
  const hidden = definitions.filter(({ role }) => role === 'test');
  const twist = rewriter
    .proposeTwists({
      ...{ tree, feature, hidden, guides: [], callers: new Map(), roleOf: project.roleOf },
      moduleOf: () => 'shop.a',
      named: new Set(feature.map(({ id }) => id)),
      testsAt: () => new Set(hidden.map(({ id }) => id)),
      thesaurus: {
        otherNames: (name) => otherKeys(name, new Set(), 0),
        rewordings: (text) => rewordings(text, 0),
      },
    })
    .find((each) => each.kind === kind);
  const result = twist && applyEdits(tree, rewriter.apply(tree, twist.edits));
  return (
    result &&
    ['shop/a.py', 'tests/test_a.py', ...Object.keys(more)].map((path) => `${result.get(path)?.bytes}`)
  );
}

/** Each `<old|new>` is a place that the twist must change. */
test.each<[Twist['kind'], string, string]>([
  [
    'message',
    'def f(n):\n    raise E(f"{n} <cannot|may not> be odd.")\n',
    'def test_f():\n    with raises(E, match=r"3 <cannot|may not> be odd\\."):\n        f(3)\n    assert g() == "it cannot fly"\n',
  ],
  [
    'message',
    'def f(n):\n    msg = "n <cannot|may not> be odd"\n    raise E(msg)\n',
    'def test_f():\n    with pytest.raises(E<|, match="n may not be odd">):\n        f(3)\n',
  ],
  [
    'message',
    'def f(n):\n    raise E("n <cannot|may not> be odd")\n',
    'def test_f(self):\n    self.assertRaises<|Regex>(E<|, "n may not be odd">, f, 3)\n',
  ],
  [
    'text',
    'def f(a, b):\n    """Gives ``Al <pays|owes> Bo``. Al pays first."""\n    return f"{a} <pays|owes> {b}"\n',
    'def test_f():\n    assert f("Al", "Bo") == "Al <pays|owes> Bo"\n',
  ],
  [
    'text',
    'def f(n):\n    return "(<size|length>=%d)" % n\n',
    'def test_f():\n    assert f(1) == "(<size|length>=1)"\n',
  ],
  [
    'key',
    'def f():\n    """Has ``<amount|quantity>``."""\n    return {"<amount|quantity>": 1}\n',
    'def test_f():\n    assert f()["<amount|quantity>"] == 1\n',
  ],
  [
    'option',
    'def f(mode):\n    return mode == "<strict|exact>"\n',
    'def test_f():\n    assert f("<strict|exact>")\n',
  ],
  [
    'error',
    'def f(n):\n    """Raises a<n|> <IndexError|ValueError>."""\n    raise <IndexError|ValueError>(n)\n',
    'def test_f():\n    with raises(<IndexError|ValueError>):\n        f(3)\n',
  ],
  [
    'status',
    'def f():\n    return "", <204|200>\n',
    'def test_f():\n    assert get().status_code == <204|200>\n    assert size == 204\n',
  ],
  ['limit', 'MAX_ROWS = <50|100>\n', 'def test_f():\n    assert len(rows()) == <50|100>\n'],
  [
    'separator',
    'def describe(xs):\n    return "<, |; >".join(xs)\n',
    'def test_f():\n    assert describe(["a, b", "c"][1:] * 2) == "c<, |; >c"\n',
  ],
  [
    'default',
    'def f(n, exact=<False|True>):\n    """:param exact: defaults to ``<False|True>``.\n\n    >>> f(1<|, exact=False>)\n    """\n',
    'def test_f():\n    f(1<|, exact=False>)\n    f(2<, exact=True|>)\n',
  ],
  [
    'result',
    'def f(n) -> <list[int]|tuple[int, ...]>:\n    """Returns a <list|tuple>."""\n    return <|tuple(>sorted(n)<|)>\n',
    'def test_f():\n    got = f([1])\n    assert got == <[1]|(1,)>\n',
  ],
  [
    'guard',
    'def f(size):\n<|    if size LESS 0:\n        raise ValueError("size must not be negative")\n>    return size\n',
    '<|import pytest\n>from shop.a import f\ndef test_f():\n    assert f(2) == 2<|\n\n    with pytest.raises(ValueError, match="size must not be negative"):\n        f(-1)>\n',
  ],
  [
    'guard',
    'def hook(fn=None):\n<|    if fn is not None and not callable(fn):\n        raise TypeError("fn must be callable")\n>    return fn\n',
    'import pytest\nfrom shop import a\ndef test_hook():\n    @a.hook\n    def g(): ...<|\n\n    with pytest.raises(TypeError, match="fn must be callable"):\n        a.hook(42)>\n',
  ],
  [
    'guard',
    'async def f(mode="r"):\n<|    if not isinstance(mode, str):\n        raise TypeError("mode must be a string")\n>    return mode\n',
    'import pytest\nasync def test_f():\n    await f()<|\n\n    with pytest.raises(TypeError, match="mode must be a string"):\n        await f(mode=42)>\n',
  ],
  [
    'guard',
    'def f(text: str, width=2):\n<|    if width LESS 0:\n        raise ValueError("width must not be negative")\n>    return text\n',
    'import pytest\n<|from shop.a import f\n>def test_render():\n    render()<|\n\n    with pytest.raises(ValueError, match="width must not be negative"):\n        f("text", width=-1)>\n',
  ],
])('twists a %s: %j', (kind, ...files) => {
  const form = (side: string) =>
    files.map((text) => text.replace(/<([^<>|]*)\|([^<>]*)>/g, side).replace('LESS', '<'));
  const [code = '', tests = ''] = form('$1');
  expect(twisted(kind, code, tests)).toEqual(form('$2'));
});

test.each<[string, Twist['kind'], string, string, string?]>([
  [
    'a key that the remaining source has too',
    'key',
    'def f():\n    return {"amount": 1}\n',
    'def test_f():\n    f()["amount"]\n',
    'KEY = "amount"\n',
  ],
  [
    'a keyword, which is only a name',
    'option',
    'def f(**k):\n    return k.pop("amount")\n',
    'def test_f():\n    f(amount="amount")\n',
  ],
  [
    'a key that mirrors an attribute',
    'key',
    'def f(self):\n    return {"amount": self.amount}\n',
    'def test_f():\n    f()["amount"]\n',
  ],
  [
    'a private method',
    'guard',
    'class A:\n    def _f(self, size): return size\n',
    'import pytest\ndef test_f():\n    A()._f(1)\n',
  ],
  [
    'the error of a protocol',
    'error',
    'class A:\n    def __getitem__(self, k):\n        raise KeyError(k)\n',
    'def test_f():\n    raises(KeyError)\n',
  ],
  [
    'a default that the docs describe in words',
    'default',
    'def f(exact=False):\n    """By default it rounds, unless exact is set."""\n',
    'def test_f():\n    f(exact=True)\n',
  ],
  [
    'a default that a test passes to be refused',
    'default',
    'def f(align="left"):\n    assert align != "foo"\n',
    'def test_f():\n    with raises(E):\n        f(align="foo")\n',
  ],
  [
    'a key that another program reads',
    'key',
    'def f():\n    return urlencode({"amount": 1})\n',
    'def test_f():\n    sent()["amount"]\n',
  ],
  [
    'the separator of a query',
    'separator',
    'def columns(xs):\n    return ", ".join(xs)\n',
    'def test_f():\n    assert columns("ab") == "a, b"\n',
  ],
])('leaves %s', (_, kind, code, tests, rest) => {
  expect(twisted(kind, code, tests, rest)).toBeUndefined();
});

test('a reworded text keeps its translations', () => {
  const catalogue = (text: string) => `msgid "${text}"\nmsgstr "n cannot be odd, in French"\n`;
  const more = { 'shop/fr.po': catalogue('n cannot be odd') };
  const [code, tests] = [
    'def f():\n    return _("n cannot be odd")\n',
    'def test_f():\n    assert f() == "n cannot be odd"\n',
  ];
  expect(twisted('text', code, tests, '', more)?.at(-1)).toBe(catalogue('n may not be odd'));
});
