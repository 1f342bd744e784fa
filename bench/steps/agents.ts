import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { openDataset } from '../../dataset/read/dataset.js';
import type { TaskFiles } from '../../dataset/schema/task.js';
import { evaluate } from '../../evaluation/evaluate.js';
import { PRESET_NAMES, type PresetName } from '../../evaluation/infer/agents/names.js';
import { PRESETS } from '../../evaluation/infer/agents/presets.js';
import { infer } from '../../evaluation/infer/infer.js';
import { type Line, withScriptedModel } from '../agents/scripted-model.js';
import { type Row, table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';

/** Names a folder that holds a folder for each agent, named as its preset is. */
const AGENTS = 'FEATCARVE_BENCH_AGENTS';

/** Each real agent, driven by a scripted model, from `infer` through an oracle question to `eval`. */
export async function agents(bench: Bench): Promise<Findings> {
  const home = process.env[AGENTS];
  const installed = PRESET_NAMES.filter((name) => home && existsSync(join(home, name)));
  if (!home || installed.length === 0)
    return { markdown: [`Not run: \`${AGENTS}\` names no folder of agents.`], sound: true };

  const dataset = await openDataset(bench.dataset);
  const [task] = (await dataset.tasks({ level: 1 }))
    .filter(({ repo }) => bench.repos.length === 0 || bench.repos.includes(repo.name))
    .sort((a, b) => a.size.lines - b.size.lines);
  if (!task) throw new Error('The dataset has no task of level 1.');
  const files = await dataset.taskFiles(task);

  const trials = [];
  for (const name of installed) trials.push(await tryAgent(bench, name, join(home, name), files));
  const header = [
    'Preset',
    'Runtime',
    'Isolated',
    'Facts from the oracle',
    'Says finished',
    'Tokens',
    'Status',
  ];
  return {
    markdown: [
      `On \`${task.id}\`.`,
      table(
        header,
        trials.map(({ row }) => row),
      ),
    ],
    sound: trials.every(({ sound }) => sound),
  };
}

/** It tests the plumbing, and no model: the script holds the reference solution. */
function scriptFor({ task, goldPatch }: TaskFiles): Line[] {
  const name = task.removed.find((removed) => removed.interface)?.name;
  const lines = goldPatch.toString('base64').replace(/.{76}/g, '$&\n');
  return [
    { run: `ask-oracle "What is the signature of ${name}?"`, expect: /Questions left: 15/ },
    {
      run: `echo '${lines}' | base64 -d | git apply && git add -A && git commit -m Build`,
      expect: /files? changed, \d+ insertion/,
    },
    // Unless its shell has the project's variables, this fails.
    { run: `python -m pytest -q --color=no '${task.pass_to_pass[0]}'`, expect: /1 passed in/ },
  ];
}

async function tryAgent(
  { dataset, scratch, signal }: Bench,
  agent: PresetName,
  dir: string,
  files: TaskFiles,
): Promise<{ row: Row; sound: boolean }> {
  const out = join(scratch, agent);
  const [secret = ''] = PRESETS[agent].keys;
  const key = randomUUID();
  const { settings, attempts } = await withVariable(secret, key, () =>
    withScriptedModel(scriptFor(files), key, (modelUrl) =>
      infer({
        ...{ dataset, out, ids: [files.task.id], signal, timeout: 600, spec: 'fuzzy-1', oracle: true },
        ...{ agent, agentDirs: [dir], modelUrl, secrets: [secret] },
        model: PRESETS[agent].needsModel ? 'openai/scripted' : 'scripted',
      }),
    ),
  );
  const start = [agent, String(settings.runtime), settings.isolated ? 'yes' : 'no'];
  if (attempts[0]?.status === 'error')
    return { row: [...start, '', '', '', attempts[0].reason], sound: false };

  const [result] = (await evaluate({ dataset, predictions: out, signal })).results;
  const { status = 'missing', oracle, claimed_finished, usage } = result ?? {};
  const tokens = (usage?.input_tokens ?? 0) + (usage?.output_tokens ?? 0);
  return {
    row: [...start, oracle?.recovered ?? 0, claimed_finished ? 'yes' : 'no', tokens, status],
    sound: status === 'resolved' && oracle?.questions === 1 && claimed_finished === true && tokens > 0,
  };
}

async function withVariable<T>(name: string, value: string, work: () => Promise<T>): Promise<T> {
  const before = process.env[name];
  process.env[name] = value;
  try {
    return await work();
  } finally {
    if (before === undefined) delete process.env[name];
    else process.env[name] = before;
  }
}
