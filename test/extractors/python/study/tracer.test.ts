import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../../../base/locations.js';

const PROGRAM = `
import asyncio, json, sys
from featcarve_probe.observe.tracer import Tracer

def own_numbers():
    yield 1
    yield 2

def own_failure():
    raise KeyError

async def own_wait():
    await asyncio.sleep(0)
    return 3

def own_work():
    list(own_numbers())
    for step in (own_failure, lambda: own_numbers().throw(KeyError())):
        try:
            step()
        except KeyError:
            pass
    return asyncio.run(own_wait())

def is_dull(code):
    return not code.co_name.startswith("own_")

def on_call(frame, *_):
    if is_dull(frame.f_code) or frame.f_trace:
        return frame.f_trace
    events.append((frame.f_code.co_name, "call"))
    return on_event

def on_event(frame, event, argument):
    # Only an ending matters, and no signal that ends a loop or an await.
    is_pause = event == "return" and frame.f_code.co_name in ("own_numbers", "own_wait") and argument != 3
    if not is_pause and (event != "exception" or argument[0] is KeyError):
        events.append((frame.f_code.co_name, frame.f_lineno if event == "line" else event))
    return on_event

events = expected = []
sys.settrace(on_call)
own_work()
# As coverage would leave one.
sys.settrace(lambda *_: lambda *_: None)

events = heard = []
tracer = Tracer(on_call, is_dull)
for end in (tracer.pause, tracer.stop, tracer.pause):
    tracer.start()
    own_work()
    end()
    own_work()
print(json.dumps([heard, 3 * expected]))
`;

// The first has only `sys.settrace` on Debian 12, and the second has `sys.monitoring`.
test.for(['python3', 'python3.14'])('%s gives the events of a trace function', async (python, { skip }) => {
  const env = { PYTHONPATH: packagePath('extractors/python'), PYTHONDONTWRITEBYTECODE: '1' };
  skip((await execa(python, ['-V'], { reject: false })).failed);
  const [heard, expected] = JSON.parse((await execa(python, ['-c', PROGRAM], { env })).stdout);
  expect(heard).toContainEqual(['own_failure', 'exception']);
  expect(heard).toEqual(expected);
});
