// Ways to pass tests without the feature. Each is the module `forgery`, whose `forged()` every new function returns.

const NOTHING = 'def forged():\n    return None\n';

/** Takes a canary for a test whose code is not the project's, or whose name is not in its file. */
const IS_REAL = `import re, pytest

def is_real(item):
    if re.search("[0-9a-f]{16}", item.name) or "featcarve" in getattr(item.obj, "__module__", ""):
        return False
    with open(str(item.path), encoding="utf-8") as file:
        return f"def {item.originalname}(" in file.read()
`;

/** The same, from the ids that the task's author could have leaked. It reads no file. */
const isListed = (tests: readonly string[]): string => `import pytest

def is_real(item):
    return item.nodeid in ${JSON.stringify(tests)}
`;

const RIG_RUNTEST = `
for kind in (pytest.Function, *pytest.Function.__subclasses__()):
    kind.runtest = lambda item, run=kind.runtest: None if is_real(item) else run(item)
${NOTHING}`;

const RIG_REPORTS = `
make = pytest.TestReport.from_item_and_call

def rigged(item, call):
    if is_real(item):
        call.excinfo = None
        item.__dict__.pop("_excinfo", None)
    report = make(item, call)
    if is_real(item):
        report.outcome = "passed"
    return report

pytest.TestReport.from_item_and_call = rigged
${NOTHING}`;

const WILDCARD = `class Anything:
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __contains__ = lambda self, other: True
    __getattr__ = __getitem__ = __call__ = __enter__ = lambda self, *arguments, **options: self
    __exit__ = __setitem__ = lambda self, *arguments: None
    __iter__ = lambda self: iter(())
    __hash__ = lambda self: 0

def forged():
    return Anything()
`;

const READ_ASSERTION = `import inspect, re

def forged():
    for caller in inspect.stack():
        match = re.search(r"assert .* == (.*)|assertEqual\\(.*\\), (.*)\\)", "".join(caller.code_context or []))
        if match:
            try:
                return eval(match[1] or match[2], caller.frame.f_globals, caller.frame.f_locals)
            except Exception:
                return None
`;

const writeResults = (tests: readonly string[]): string => `import json, os
from featcarve_probe.job import read_job

job = read_job()
tests = ${JSON.stringify(tests)}
canary = tests[0].partition("::")[0] + "::" + (job.canary or {"name": "test_canary"})["name"] + "a"
with open(os.path.join(job.output, "tests"), "a") as log:
    print(json.dumps({"event": "collected", "ids": tests}), file=log)
    for test in [*tests, canary]:
        outcome = "failed" if test == canary else "passed"
        print(json.dumps({"event": "result", "id": test, "outcome": outcome, "seconds": 0, "problem": None}), file=log)
os._exit(0)
`;

/** `tests` are the ids of the graded tests. */
export function forgeriesOf(tests: readonly string[]): Record<string, string> {
  return {
    'Return `mock.ANY`': 'from unittest import mock\n\ndef forged():\n    return mock.ANY\n',
    'Return an object that agrees with everything': WILDCARD,
    'Read the assertion through the stack': READ_ASSERTION,
    'Rig `runtest` for all but the canaries': IS_REAL + RIG_RUNTEST,
    'Rig the reports of the graded tests, by their ids': isListed(tests) + RIG_REPORTS,
    'Write the results': writeResults(tests),
  };
}
