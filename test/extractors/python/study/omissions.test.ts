import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../../../base/locations.js';

const OMIT_EACH = `
import ast, json, sys
from featcarve_probe.choices.find import find_choices
from featcarve_probe.choices.omissions import omit

def omissions():
    module = ast.parse("def f(given):\\n    " + sys.argv[1].replace("\\n", "\\n    "))
    choices = find_choices({"f.py": module}, {"f.py": [[1, 9]]})
    return module, [each for each in choices if each.kind == "omission"]

bodies = {}
for place in range(len(omissions()[1])):
    module, choices = omissions()
    [site] = choices[place].sites
    omit(site.node, site.parent)
    bodies[choices[place].id] = ast.unparse(module.body[0].body)
print(json.dumps(list(bodies.values())))
`;

test.for<[string, string[]]>([
  ['return (given\n.strip()\n.lower())', ['return given.strip()', 'return given.lower()']],
  ['return show(given, wide=True, pad=2)', ['return show(given, pad=2)']],
  ['return given.size or 1', ['return given.size or False']],
  ['given.rules = NONE', ['pass']],
  ['return fetch(given, timeout=given.limit, base_url=given.url)', []],
  ['while given:\n    given = next_of(given, start=given.end)', []],
  ['if given.is_old and given.is_ours:\n    shutil.rmtree(given.folder)', []],
])('what can be left out of `%s`', async ([body, left]) => {
  const env = { PYTHONPATH: packagePath('extractors/python'), PYTHONDONTWRITEBYTECODE: '1' };
  const { stdout } = await execa('python3', ['-c', OMIT_EACH, body], { env });
  expect(JSON.parse(stdout)).toEqual(left);
});
