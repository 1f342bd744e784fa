import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../../../base/locations.js';

const TYPE = `
import argparse, json, sys
from featcarve_probe.observe.typed_options import typed_options

parser = argparse.ArgumentParser()
parser.add_argument("item", nargs="?")
parser.add_argument("-l", "--list", action="store_true", dest="lists_items")
parser.add_argument("--open", action="store_true", default=None)
parser.add_argument("--closed", action="store_false", dest="open")
parser.add_argument("--shelf", action="append")
parser.add_argument("--tags", nargs="*", dest="tag_names")
parser.add_argument("-n", type=int)

keywords = json.loads(sys.argv[1])
try:
    words = list(typed_options(parser, keywords))
except LookupError:
    words = None
print(json.dumps(words))
`;

test.for<[object, string[] | null]>([
  [{ item: 'tea', lists_items: true }, ['tea', '--list']],
  [{ list: false, n: 3 }, ['-n', '3']],
  [{ open: false }, ['--closed']],
  [{ shelf: ['top', 'low'] }, ['--shelf=top', '--shelf=low']],
  [{ tag_names: ['hot', 'new'], item: null }, ['--tags', 'hot', 'new']],
  [{ lists_items: 'yes' }, null],
  [{ stdin: 'tea' }, null],
])("a command's keywords %j are typed as its own parser takes them", async ([keywords, words]) => {
  const env = { PYTHONPATH: packagePath('extractors/python'), PYTHONDONTWRITEBYTECODE: '1' };
  const { stdout } = await execa('python3', ['-c', TYPE, JSON.stringify(keywords)], { env });
  expect(JSON.parse(stdout)).toEqual(words);
});
