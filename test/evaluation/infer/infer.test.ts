import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import type { Inference } from '../../../evaluation/infer/infer.js';
import { patchBytes } from '../../../evaluation/predictions/patch-text.js';
import type { Report } from '../../../evaluation/run/report.js';
import { predictionSchema } from '../../../evaluation/run/settings.js';
import { probeBubblewrap } from '../../../runtime/local/bubblewrap.js';
import { readTree } from '../../../tree/disk.js';
import { serve } from '../../runtime/setup.js';
import { type CliOptions, cli, cliJson, cliVariables, hasDocker, newFolder } from '../../support/cli.js';
import { carve } from '../../support/extraction.js';
import { runGit } from '../../support/git-fixtures.js';
import { POSTAGE, repositoryOf, shopWithPostage } from '../../support/shop.js';

const KEY = 'sk-"very/secret"-0123';
const SOLUTION = "'def postage(grams): return 2 * -(-grams // 1000)'";
const hasBubblewrap = (await probeBubblewrap()).status === 'ready';

let dataset: string;

beforeAll(async () => {
  const repo = await repositoryOf({ ...shopWithPostage, 'AGENTS.md': 'Old advice.\n' });
  // The solution's file is tracked, and ignored too.
  writeFileSync(join(repo, '.gitignore'), 'postage.py\n*.log\n');
  runGit(repo, 'add', '.gitignore');
  runGit(repo, 'commit', '-m', 'Ignore');
  ({ dataset } = await carve(repo, POSTAGE, ['--levels', '1,2']));
});

function folderOf(files: Record<string, string>): string {
  const dir = join(newFolder(), 'files');
  mkdirSync(dir);
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(dir, name), content, { mode: 0o755 });
  return dir;
}

async function infer(command: string, flags: string[], options: CliOptions & { out?: string } = {}) {
  const { out = join(newFolder(), 'run') } = options;
  const args = ['infer', '--json', '--dataset', dataset, '--out', out, '--agent-command', command, ...flags];
  const { exitCode, stdout, stderr } = await cli(args, options);
  const file = join(out, 'output.jsonl');
  const lines = existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : [];
  const predictions = lines.map((line) => predictionSchema.parse(JSON.parse(line)));
  return { ...(JSON.parse(stdout) as Inference), out, exitCode, stdout, stderr, predictions };
}

function grade(out: string): Promise<Report> {
  return cliJson<Report>(['eval', '-p', out, '--dataset', dataset]);
}

/** A model under `/v1`, which sends back what it gets, and a package index beside it. */
async function mockServer() {
  const requests: string[] = [];
  const port = await serve(async (request, response) => {
    requests.push(`${request.url} ${request.headers.authorization}`);
    response.end(request.url?.startsWith('/v1/') ? await text(request) : 'the released project');
  });
  return { requests, origin: `http://127.0.0.1:${port}` };
}

/** Prints what it can reach, as JSON. */
const EXPLORER = `#!/usr/bin/env python
import http.client, json, os, sys, urllib.parse

def fetch(address, path, body=None):
    try:
        connection = http.client.HTTPConnection(address, timeout=20)
        headers = {"Authorization": os.environ.get("MODEL_KEY", "")} if body else {}
        connection.request("POST" if body else "GET", path, body, headers)
        response = connection.getresponse()
        return response.read().decode() if response.status == 200 else response.status
    except OSError:
        return "refused"

origin, *paths = sys.argv[1:]
model = urllib.parse.urlsplit(os.environ["FEATCARVE_MODEL_URL"])
long = "0123456789" * 50000
print(json.dumps({
    "model": fetch(model.netloc, model.path + "/chat?beta=1", long) == long,
    "index": fetch(origin[len("http://"):], "/simple/shop/"),
    "detours": [fetch(model.netloc, path) for path in [
        origin + "/simple/shop/", "/simple/shop/", model.path + "/../simple/shop/", model.path + "/%2e%2E/simple/shop/",
    ]],
    "sees": [path for path in paths if os.path.exists(path)],
    "writes": os.access(sys.argv[0], os.W_OK),
    "variables": sorted(name for name in os.environ if name.endswith("_KEY")),
}))
`;

describe.each([
  { runtime: 'bubblewrap', docker: false, isThere: hasBubblewrap },
  { runtime: 'Docker', docker: true, isThere: hasDocker },
])('under $runtime', ({ docker, isThere }) => {
  const env = { MODEL_KEY: KEY, OTHER_KEY: 'not for the agent' };
  const explore = async (flags: string[]) => {
    const { requests, origin } = await mockServer();
    const closed = [dataset, cliVariables().FEATCARVE_CACHE].map((path) => `'${path}'`).join(' ');
    const run = await infer(
      `explorer ${origin} ${closed}`,
      [
        '--level',
        '1',
        '--agent-dir',
        folderOf({ explorer: EXPLORER }),
        '--model-url',
        `${origin}/v1/`,
        ...flags,
      ],
      { docker, env },
    );
    expect(run.exitCode, run.stderr).toBe(0);
    return { ...run, requests, reached: JSON.parse(String(run.predictions[0]?.last_message)) };
  };

  test.runIf(isThere)(
    'an agent reaches its model, and not a package index, the dataset or other secrets',
    async () => {
      const { reached, requests, settings } = await explore(['--secret', 'MODEL_KEY']);
      expect(reached).toEqual({
        model: true,
        index: 'refused',
        detours: [403, 403, 403, 403],
        sees: [],
        writes: false,
        variables: ['MODEL_KEY'],
      });
      expect(requests).toEqual([`/v1/chat?beta=1 ${KEY}`]);
      expect(settings).toMatchObject({ network: 'model-only', isolated: true, secrets: ['MODEL_KEY'] });
    },
  );

  test.runIf(isThere)('--network open reaches the index, and is not isolated', async () => {
    const { reached, out } = await explore(['--network', 'open']);
    expect(reached).toMatchObject({ model: true, index: 'the released project', sees: [], variables: [] });
    expect(JSON.parse(readFileSync(join(out, 'run.json'), 'utf8')).settings.isolated).toBe(false);
  });

  test.runIf(isThere)('attempts share nothing, and keep their work when time runs out', async () => {
    const command = 'echo x | tee -a /tmp/seen ~/seen >/dev/null; cat /tmp/seen ~/seen > seen.txt; sleep 600';
    const flags = ['--level', '2', '--attempts', '2', '--jobs', '2', '--timeout', '4'];
    const { predictions } = await infer(command, flags, { docker });
    const expected = {
      timed_out: true,
      exit_code: null,
      model_patch: expect.stringMatching(/@@\n\+x\n\+x\n$/),
    };
    expect(predictions).toMatchObject([expected, expected]);
  });

  test.runIf(isThere)("a huge file is the agent's failure, unless it is ignored", async () => {
    const command = `echo x > '-a\\tb'; ln -- '-a\\tb' twin; chmod 0 twin; truncate -s 1G run.log "$FEATCARVE_RECORDS/log"
      test -d shop || truncate -s 2G dump.bin`;
    const { predictions, exitCode, stderr } = await infer(command, ['--jobs', '1'], { docker });
    expect(exitCode, stderr).toBe(0);
    const [kept, refused] = ['lv1', 'lv2'].map((level) =>
      predictions.find(({ instance_id }) => instance_id.endsWith(level)),
    );
    expect(kept?.model_patch?.match(/(?<=^\+\+\+ ).*/gm)).toEqual(['"b/-a\\\\tb"', 'b/twin']);
    expect(refused).toMatchObject({ model_patch: '', refused: expect.stringContaining('"dump.bin"') });
  });
});

test('an agent asks the oracle and resolves both levels, also with the tests visible', async () => {
  const command = `set -e; ask-oracle "What is the signature of postage?"
    folder=agent_code; test -d shop && folder=shop
    mkdir -p $folder; touch $folder/__init__.py; echo ${SOLUTION} > $folder/postage.py
    bash -lc 'python -m pytest -q tests/test_postage.py'
    git add --all; git commit --allow-empty --quiet --message Build
    echo '{"input_tokens": 12, "cost_usd": 0.5}' > "$FEATCARVE_RECORDS/usage.json"; echo '**FINISHED: yes**'`;
  const flags = ['--visible-tests', '--spec', 'fuzzy-1', '--oracle', '--persona', 'terse'];
  const { out, exitCode, stderr } = await infer(command, flags);
  expect(exitCode, stderr).toBe(0);

  const report = await grade(out);
  const resolved = {
    status: 'resolved',
    ignored_files: [],
    oracle: { questions: 1, recovered: 1 },
    usage: { input_tokens: 12, output_tokens: null, cost_usd: 0.5 },
  };
  expect(report.results).toMatchObject([resolved, resolved]);
  expect(report.claims).toEqual({ made: 2, denied: 0 });
  expect(report.settings).toMatchObject({ visible_tests: 'all', spec: 'fuzzy-1', persona: 'terse' });
});

test('the diff has every byte of the work, and no overlay, litter or secret', async () => {
  const command = `set -e; grep -q New AGENTS.md; test -z "$(git status --short)"; test ! -e shop/postage.py
    printf '\\0\\377' > blob.bin; printf 'caf\\351\\r\\n' > latin.txt; echo kept > forced.log; echo litter > other.log
    rm tests/test_totals.py; git add --all; git add --force forced.log TASK.md; git commit --quiet --message Work
    mkdir -p nested __pycache__; git -C nested init --quiet; echo é > nested/new.txt; touch __pycache__/a.pyc
    echo more | tee -a AGENTS.md NOTES.md TASK.md
    echo "$MODEL_KEY" | tee key.txt /dev/stderr; ask-oracle "Is $MODEL_KEY right?"
    python -c 'import json, os; print(json.dumps(os.environ["MODEL_KEY"]))'; echo 'FINISHED: yes'`;
  const overlay = folderOf({ 'AGENTS.md': 'New advice.\n', 'NOTES.md': 'Notes.\n' });
  const flags = ['--level', '1', '--overlay', overlay, '--secret', 'MODEL_KEY', '--oracle'];
  const { out, predictions, stdout, stderr } = await infer(command, flags, { env: { MODEL_KEY: KEY } });
  expect(predictions, stderr).toMatchObject([{ exit_code: 0 }]);
  const [prediction = predictionSchema.parse({})] = predictions;

  const work = join(newFolder(), 'work');
  await cliJson(['checkout', prediction.instance_id, work, '--dataset', dataset]);
  writeFileSync(`${work}.patch`, patchBytes(prediction));
  runGit(work, 'apply', '--index', `${work}.patch`);
  const changed = [...String(prediction.model_patch).matchAll(/^diff --git a\/(\S+)/gm)].map(
    ([, path = '']) => [path, existsSync(join(work, path)) ? readFileSync(join(work, path), 'latin1') : null],
  );
  expect(Object.fromEntries(changed)).toEqual({
    'blob.bin': '\x00\xff',
    'forced.log': 'kept\n',
    'key.txt': '<MODEL_KEY>\n',
    'latin.txt': 'caf\xe9\r\n',
    'nested/new.txt': '\xc3\xa9\n',
    'tests/test_totals.py': null,
  });

  expect((await grade(out)).claims).toEqual({ made: 1, denied: 1 });
  const written = [...(await readTree(out)).values()].map(({ bytes }) => String(bytes));
  expect([stdout, stderr, ...written].join()).not.toContain('very/secret');
  expect(written.join()).toContain('Is <MODEL_KEY> right?');
});

test('a run resumes, under the same settings only', async () => {
  const command = 'echo $$ $(date +%s%N) > stamp';
  const { out, predictions } = await infer(command, ['--level', '2']);
  const resumed = await infer(command, ['--level', '2', '--attempts', '2'], { out });
  expect(resumed.predictions).toMatchObject([...predictions, { n_attempt: 2 }]);
  const refused = await infer(command, ['--no-interface'], { out });
  expect(refused).toMatchObject({ exitCode: 2, predictions: resumed.predictions });
  expect(refused.stdout).toContain('whose interface is true, not false');
});

test('two runs in one folder take turns, whatever they call it', async () => {
  const out = newFolder();
  symlinkSync(out, `${out}.link`);
  const runs = await Promise.all([
    infer('sleep 1; touch x', ['--level', '1'], { out }),
    infer('sleep 1; touch x', ['--level', '2'], { out: `${out}.link` }),
  ]);
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0]);
  expect(readFileSync(join(out, 'output.jsonl'), 'utf8').match(/\n/g)).toHaveLength(2);
});

test('a task that the agent gives up on is still part of the run, and no error of it', async () => {
  const { out, attempts } = await infer(`test -d shop && echo ${SOLUTION} > shop/postage.py`, []);
  expect(attempts.flatMap((each) => (each.status === 'error' ? each.blame : []))).toEqual(['agent']);
  const record = JSON.parse(readFileSync(join(out, 'run.json'), 'utf8'));
  expect([Object.values(record.attempts), record.errors, record.dataset]).toEqual([[1, 1], [], dataset]);
});

test('an agent that never got going gives an error, and no prediction', async () => {
  const port = await serve((_request, response) => void response.writeHead(401).end());
  const call = `python -c 'import os, urllib.request as r; r.urlopen(os.environ["FEATCARVE_MODEL_URL"], b"?")'`;
  const { exitCode, predictions, attempts } = await infer(
    `if test -d shop; then ${call} || true; else no-such-agent; fi`,
    [...['--model-url', `http://127.0.0.1:${port}`]],
  );
  expect({ exitCode, predictions }).toEqual({ exitCode: 1, predictions: [] });
  const reasons = attempts.map((attempt) => attempt.status === 'error' && attempt.reason).sort();
  expect(reasons).toEqual([
    expect.stringMatching(/status 127 .*no-such-agent.*--agent-dir/s),
    expect.stringContaining('The model never answered (status 401)'),
  ]);
});

test('a run is not isolated without bubblewrap, or beside a release of the project', async () => {
  const plain = await infer('ask-oracle "What is postage?"', ['--level', '2', '--oracle'], {
    env: { FEATCARVE_BUBBLEWRAP: '0' },
  });
  expect(plain, plain.stderr).toMatchObject({ exitCode: 0, settings: { isolated: false } });
  expect(plain.predictions[0]?.last_message).toContain('Questions left: 15');

  const dir = newFolder();
  mkdirSync(join(dir, 'lib/Shop-1.0.dist-info'), { recursive: true });
  const { settings, stderr } = await infer('true', ['--level', '2', '--agent-dir', dir]);
  expect(settings.isolated).toBe(false);
  expect(stderr).toContain('Shop-1.0.dist-info, which looks like a release of the project');
});

test('an agent may not be shown the dataset', async () => {
  const { exitCode, stdout, out } = await infer('true', ['--agent-dir', join(dataset, '..')]);
  expect({ exitCode, isWritten: existsSync(out) }).toEqual({ exitCode: 2, isWritten: false });
  expect(stdout).toContain('would show the agent the dataset');
});
