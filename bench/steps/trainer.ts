import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { type Line, withScriptedModel } from '../agents/scripted-model.js';
import { type Row, table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { lastWords } from '../plain/pytest.js';
import { withServer } from '../serve/server.js';
import { extractExample } from '../serve/solutions.js';

/** Names a virtual environment in which both packages of `clients/` are installed. */
const VENV = 'FEATCARVE_BENCH_VERIFIERS';

const traceSchema = z.object({
  rewards: z.object({ hidden_tests: z.object({ score: z.number() }) }),
  metrics: z.object({ resolved: z.number() }),
});

/** One rollout of `vf-eval`, which reaches nothing but the two servers on loopback. */
async function rollOut(venv: string, url: string, script: readonly Line[], bench: Bench): Promise<number[]> {
  const [key, name] = [randomUUID(), randomUUID()];
  const run = await withScriptedModel(script, key, (modelUrl) =>
    execa(
      join(venv, 'bin', 'vf-eval'),
      [
        ...['featcarve-verifiers', '--env.taskset.url', url, '--env.taskset.spec', 'fuzzy-1'],
        ...['--env.agent.runtime.type', 'subprocess', '--no-push', '--no-rich'],
        ...[
          '--model',
          'scripted',
          '--client.base-url',
          `${modelUrl}/v1`,
          '--client.api-key-var',
          'MODEL_API_KEY',
        ],
        ...['--output-dir', bench.scratch, '--run.name', name],
      ],
      {
        cwd: bench.scratch,
        env: { MODEL_API_KEY: key },
        all: true,
        reject: false,
        cancelSignal: bench.signal,
      },
    ),
  );
  const stored = await readFile(join(bench.scratch, name, 'traces.jsonl'), 'utf8').catch(() => '');
  const trace = traceSchema.safeParse(stored && JSON.parse(stored).traces?.[0]).data;
  const cause = /"message": ?"(.*?)"/.exec(stored)?.[1] ?? lastWords({ output: run.all });
  if (!trace) throw new Error(`vf-eval gave no reward: ${cause}`);
  return [trace.rewards.hidden_tests.score, trace.metrics.resolved];
}

/** The example for verifiers, with the real library. It tests the plumbing: the script holds the solution. */
export async function trainer(bench: Bench): Promise<Findings> {
  const venv = process.env[VENV];
  if (!venv) return { markdown: [`Not run: \`${VENV}\` names no virtual environment.`], sound: true };
  const { dataset, files } = await extractExample(bench);
  const ask: Line = { run: 'What does settle raise?', isQuestion: true, expect: /Questions left: 15/ };
  const build: Line[] = [
    { run: `echo ${files.goldPatch.toString('base64')} | base64 -d | git apply`, expect: /exit status 0/ },
    { run: 'python -m pytest -q --color=no', expect: /\d+ passed in/ },
  ];
  const rollouts: [name: string, script: Line[], reward: number][] = [
    ['Asks, builds the feature and runs the tests', [ask, ...build], 1],
    ['Asks, and gives up', [ask], 0],
  ];

  return withServer(['--dataset', dataset, '--apt', 'git'], bench.signal, async ({ url }) => {
    const rows: Row[] = [];
    let sound = true;
    for (const [name, script, expected] of rollouts) {
      const [reward = Number.NaN, resolved = Number.NaN] = await rollOut(venv, url, script, bench);
      const { episodes } = z.object({ episodes: z.int() }).parse(await (await fetch(`${url}/health`)).json());
      rows.push([name, reward, resolved, episodes]);
      sound &&= reward === expected && episodes === 0;
    }
    return { markdown: [table(['Scripted model', 'Reward', 'Resolved', 'Episodes left open'], rows)], sound };
  });
}
