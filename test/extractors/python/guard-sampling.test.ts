import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../../base/locations.js';

// The package's own start needs pytest, and this class does not.
const COUNT = `
import sys, types
import featcarve_probe
guard = sys.modules["featcarve_probe.guard"] = types.ModuleType("guard")
guard.__path__ = [featcarve_probe.__path__[0] + "/guard"]
from featcarve_probe.guard.wildcards import Wildcards

notices, looks = types.SimpleNamespace(test=""), []
wildcards = Wildcards(None, notices, set())
wildcards._find = lambda operand: looks.append(notices.test)
for notices.test, operands in (("grid", 100_000), ("next", 300)):
    for _ in range(operands):
        wildcards.check([])
print(looks.count("grid"), looks.count("next"))
`;

test("the guard only samples the operands of a test that loops over a grid, and all of the next one's", async () => {
  const env = { PYTHONPATH: packagePath('extractors/python'), PYTHONDONTWRITEBYTECODE: '1' };
  expect((await execa('python3', ['-c', COUNT], { env })).stdout).toBe('600 300');
});
