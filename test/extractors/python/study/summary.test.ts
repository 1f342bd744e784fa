import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../../../base/locations.js';

const SUMMARISE = `
import ast, sys
from collections import defaultdict
from featcarve_probe.examples.observations import to_steps
from featcarve_probe.scenarios.summary import summarise

steps = [step for statement in ast.parse(sys.argv[1]).body for step in to_steps(statement)]
quiet = dict(form="{}", received=[], sent=[], called=[], ran_project=False, has_failed=False, error="", entry="")
results = [
    {**quiet, "kinds": defaultdict(lambda: "data"), "output": "1" * asks, "lines": ["shop.py:1"] * asks}
    for asks in (step.is_question() for step in steps)
]
for entry in summarise(steps, results).entries:
    print(ast.unparse(entry.statement))
`;

test.for<[string, string, string[]]>([
  [
    'loses what only builds the expected answer',
    "wanted = ''\nwanted += 'tea'\nif loud:\n    wanted += '!'\nassert receipt() == wanted",
    ['receipt()'],
  ],
  [
    'loses a list that is built and never read',
    "words = ['list']\nwords.append('-a')\nif loud:\n    words.extend(['-l'])\nassert receipt() == 1",
    ['receipt()'],
  ],
  [
    'keeps an addition to a list that it did not make',
    "shelf.append('tea')\nassert receipt() == 1",
    ["shelf.append('tea')", 'receipt()'],
  ],
  [
    'asks once where a loop looks at the same answer',
    "text = receipt()\nname = 'tea'\nassert text == 1\nname = 'jam'\nassert text == 1",
    ['receipt()'],
  ],
  [
    'keeps the start of a value that is added to',
    "order = 'tea'\norder += ' jam'\nassert price(order) == 1",
    ["order = 'tea'", "order += ' jam'", 'price(order)'],
  ],
  [
    'keeps a switch that an earlier function reads',
    'def opens():\n    return is_day\nis_day = True\nassert sell(opens) == 1',
    ['def opens():', '    return is_day', 'is_day = True', 'sell(opens)'],
  ],
  [
    'keeps a change to a list that was handed over',
    "items = []\ncart = Cart(items)\nitems += ['tea']\nassert count(cart) == 1",
    ['items = []', 'cart = Cart(items)', "items += ['tea']", 'count(cart)'],
  ],
  [
    'keeps the old value of a setting',
    'old = settings.LIMIT\nsettings.LIMIT = 9\nassert clamp(old) == 1',
    ['old = settings.LIMIT', 'settings.LIMIT = 9', 'clamp(old)'],
  ],
])('a scenario %s', async ([, source, kept]) => {
  const env = { PYTHONPATH: packagePath('extractors/python'), PYTHONDONTWRITEBYTECODE: '1' };
  expect((await execa('python3', ['-c', SUMMARISE, source], { env })).stdout.split('\n')).toEqual(kept);
});
