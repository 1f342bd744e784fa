import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../../base/locations.js';
import { newFolder } from '../../support/cli.js';
import { dataset, goldPatch, task } from '../settling.js';
import { startServer } from './server.js';

const PROGRAM = `
import json, pathlib, pickle, subprocess, sys, threading
import featcarve_client
from featcarve_client import Client, FeatcarveError

url, task = sys.argv[1:]
gold, client = sys.stdin.read(), Client(url)

def kind(call):
    try:
        call()
    except FeatcarveError as error:
        return pickle.loads(pickle.dumps(error)).kind

found = {
    "typed": pathlib.Path(featcarve_client.__file__).with_name("py.typed").exists(),
    "tasks": [each["instance_id"] for each in client.tasks(level=1)],
    "shown": [client.task(task, spec="fuzzy-2", interface=False)[key] for key in ("spec", "interface")],
    "wrong token": kind(Client(url, token="another").tasks),
    "health": Client(url, token="another").health()["status"],
    "too large": kind(lambda: client.grade(task, "x" * 9_000_000)),
}
work = client.checkout(task, "work")
subprocess.run(["git", "apply"], input=gold.encode(), cwd=work, check=True)
(work / "latin.txt").write_bytes(b"caf\\xe9\\n")
patch = subprocess.check_output("git add -A && git diff --cached --binary", shell=True, cwd=work)
found["result"] = client.grade(task, patch)

first = client.open(task)
found["full"] = kind(lambda: Client(url, patience=0).open(task))
threading.Timer(0.5, first.close).start()
with client.open(task, spec="fuzzy-1") as episode:
    episode.run("git apply", stdin=gold)
    found["left"] = client.episode(episode.id).ask("What does settle raise?")["questions_left"]
    found["patch"] = "+def settle(" in episode.prediction()["model_patch"]
    found["reward"] = episode.grade()["reward"]
episode.close()
found["closed"] = kind(lambda: episode.run("true"))
print(json.dumps(found))
`;

test('the Python client installs with pip, and reaches every route', async () => {
  const [cwd, env] = [newFolder(), { FEATCARVE_TOKEN: 'a-token-that-is-long-enough' }];
  await execa('python3', [
    '-m',
    'pip',
    'install',
    '--target',
    join(cwd, 'lib'),
    packagePath('clients', 'python'),
  ]);
  const flags = ['--task-id', task.id, '--scores-only', '--max-episodes', '1', '--max-body-mb', '1'];
  const server = await startServer(['--dataset', dataset, ...flags], { env });
  onTestFinished(async () => void (await server.stop()));

  const { stdout } = await execa('python3', ['-S', '-c', PROGRAM, server.url, task.id], {
    ...{ cwd, input: goldPatch },
    env: { ...env, PYTHONPATH: join(cwd, 'lib') },
  });
  const scores = {
    n_attempt: 1,
    digest: task.digest,
    status: 'resolved',
    reward: 1,
    suspicious: [],
    seconds: expect.any(Number),
  };
  expect(JSON.parse(stdout)).toEqual({
    typed: true,
    tasks: [task.id],
    shown: ['fuzzy-2', false],
    'wrong token': 'unauthorized',
    health: 'ok',
    'too large': 'too-large',
    result: { instance_id: task.id, ...scores },
    full: 'busy',
    left: 15,
    patch: true,
    reward: 1,
    closed: 'no-episode',
  });
});
