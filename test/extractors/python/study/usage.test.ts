import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../../../base/locations.js';

const FIND = `
import ast, json, sys
from featcarve_probe.choices.find import find_choices

module = ast.parse("def f(given):\\n    " + sys.argv[1].replace("\\n", "\\n    "))
[choice] = [each for each in find_choices({"f.py": module}, {"f.py": [[1, 9]]}) if each.value == "tea"]
print(json.dumps({name: value for name, value in choice.usage._asdict().items() if value}))
`;

const NOTHING = {};

test.for<[string, object]>([
  ["session['tea'] = 1", { holder: 'session', is_stored: true }],
  ["return {'tea': given}", { is_stored: true }],
  ["settings = app.config\nreturn settings.get('tea')", { holder: 'app.config' }],
  ["return given['mode'].lower() in ('tea', 'jam')", { holder: 'mode', alternatives: ['tea', 'jam'] }],
  ["return given.split('.')[-1] in ('tea', 'jam')", { alternatives: ['tea', 'jam'] }],
  ["for key in ('tea', 'jam'):\n    given.pop(key)", { alternatives: ['tea', 'jam'] }],
  ["for key in ('tea', 'jam'):\n    if key in given: return key", NOTHING],
  ["if given in ('tea', 'jam'):\n    return given == 'jam'", NOTHING],
  ["return sorted(given, key=lambda row: row['tea'])", NOTHING],
  ["for row in given:\n    print(row['tea'])", NOTHING],
  ["del given['tea']", NOTHING],
])('what a caller could tell of a text in `%s`', async ([body, usage]) => {
  const env = { PYTHONPATH: packagePath('extractors/python'), PYTHONDONTWRITEBYTECODE: '1' };
  const { stdout } = await execa('python3', ['-c', FIND, body], { env });
  expect(JSON.parse(stdout)).toEqual(usage);
});
