import { beforeAll, describe, expect, test } from 'vitest';
import { openDataset, type TaskFiles } from '../../../index.js';
import { carve } from '../../support/extraction.js';
import { repositoryOf, shop } from '../../support/shop.js';

const source = `import json
import random


def is_open(sign):
    return sign.strip().lower() == "open"


def receipt(items):
    return json.dumps(items, sort_keys=True)


def complain(item, log):
    log.append("{} has gone off the shelf.".format(item))


def prize():
    return random.randrange(1000)
`;

const alike = [...'abcdefghijkl'].map(
  (name) => `def test_${name}():
    assert not is_open("${name}") and receipt({"${name}": 1})
`,
);

const tests = `import random

from shop.door import complain, is_open, prize, receipt

${alike.slice(0, 5).join('\n\n')}

def test_m():
    assert is_open("OPEN")


def test_n():
    assert receipt({"tea": 1, "jam": 2}) == '{"jam": 2, "tea": 1}'


${alike.slice(5).join('\n\n')}

def test_o(caplog):
    complain("tea", caplog.records)
    assert any(each.lower().startswith("tea has gone") for each in caplog.records)


def test_p():
    assert 0 <= prize() < 1000


def test_seeded():
    random.seed(1)
    assert prize() == 137
`;

describe('what a test checks within a line that other tests run too', () => {
  let files: TaskFiles;

  beforeAll(async () => {
    const repo = await repositoryOf({ ...shop, 'shop/door.py': source, 'tests/test_door.py': tests });
    const { dataset, task } = await carve(repo, 'shop/door.py');
    files = await (await openDataset(dataset)).taskFiles(task);
  });

  test.for([
    ['a call that tidies an input', />>> is_open\('OPEN'\)\nTrue/],
    ['a keyword that is passed on', />>> receipt\(\{'\w+': \d, '\w+': \d\}\)/],
    ['the start of a message', /has gone off the shelf/],
  ])('is shown: %s', ([, pattern]) => {
    expect(files.specs.full).toMatch(pattern);
  });

  test('a test that needs the same random draws as the reference is excluded, and gives no example', () => {
    expect(files.task.excluded.map(({ test }) => test)).toEqual(['tests/test_door.py::test_seeded']);
    expect(files.specs.full).not.toContain('seed');
  });
});

test('a text that only other code insists on is left to the solver, and a key that is named like a helper is shown', async () => {
  const source = `import codecs


def move_item(shelf, place):
    shelf.append(shelf.pop(int(place)))


def handle(form, shelf, out):
    if "move_item" in form:
        move_item(shelf, form["move_item"])
    out.append(codecs.encode(b"tea", "quopri_codec") and len(shelf))
    return shelf
`;
  const cases = ['ab', 'cd', 'efg'].map(
    (items) => `def test_${items}(request):
    assert handle({}, list("${items}"), request.node.user_properties) == list("${items}")
`,
  );
  const tests = `from shop.shelf import handle

${cases.join('\n\n')}

def test_move():
    assert handle({"move_item": "0"}, ["tea", "jam"], []) == ["jam", "tea"]
`;
  const repo = await repositoryOf({ ...shop, 'shop/shelf.py': source, 'tests/test_shelf.py': tests });
  const { dataset, task } = await carve(repo, 'shop/shelf.py::handle');
  const { specs } = await (await openDataset(dataset)).taskFiles(task);
  expect([task.flags, task.excluded]).toEqual([[], []]);
  expect(specs.full).toContain(">>> handle({'move_item': ");
  expect(specs.full).not.toContain('quopri');
});
