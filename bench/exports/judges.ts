// The other tools, run as their users would run them. Each is looked up on PATH.
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';

export type Change = 'reference' | 'nothing';

/** `no tests ran` is kept apart: a change that fails for that reason proves nothing. */
export type Score = 'resolved' | 'unresolved' | 'no tests ran';

export interface Hearing {
  /** An export whose images are built. */
  dir: string;
  ids: readonly string[];
  change: Change;
  signal: AbortSignal;
}

export type Judge = (hearing: Hearing) => Promise<Score[]>;

/** The tools do not run an empty patch at all. */
const DO_NOTHING =
  'diff --git a/NOTES.txt b/NOTES.txt\nnew file mode 100644\n--- /dev/null\n+++ b/NOTES.txt\n@@ -0,0 +1 @@\n+Nothing.\n';

const testsSchema = z.object({ success: z.array(z.string()), failure: z.array(z.string()) });

/** FeatureBench's and SWE-bench's alike. */
const reportSchema = z.record(
  z.string(),
  z.object({
    resolved: z.boolean(),
    tests_status: z.object({ FAIL_TO_PASS: testsSchema, PASS_TO_PASS: testsSchema }).optional(),
  }),
);

const trialSchema = z.object({
  task_name: z.string(),
  verifier_result: z
    .object({ rewards: z.object({ reward: z.number(), resolved: z.literal([0, 1]) }) })
    .nullable(),
});

export async function runTool(
  dir: string,
  signal: AbortSignal,
  [tool = '', ...args]: string[],
): Promise<string> {
  const env = {
    HARBOR_TELEMETRY: 'off',
    LITELLM_LOCAL_MODEL_COST_MAP: 'True',
    HF_HUB_OFFLINE: '1',
    HF_HOME: `${dir}.huggingface`,
  };
  const result = await execa(tool, args, { cwd: dir, env, cancelSignal: signal, reject: false });
  if (result.code === 'ENOENT') throw new Error(`${tool} is not on PATH. See docs/export.md.`);
  if (result.failed) throw new Error(`${tool} failed:\n${result.stderr.split('\n').slice(-10).join('\n')}`);
  return result.stdout;
}

async function writeNothing({ dir, ids }: Hearing): Promise<string> {
  const rows = ids.map((instance_id) => ({
    instance_id,
    model_name_or_path: 'nothing',
    model_patch: DO_NOTHING,
  }));
  await mkdir(join(dir, 'nothing'));
  await writeFile(join(dir, 'nothing/output.jsonl'), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  return 'nothing/output.jsonl';
}

async function readReport(folder: string, id: string): Promise<Score> {
  const text = await readFile(join(folder, 'report.json'), 'utf8').catch(() => '{}');
  const report = reportSchema.parse(JSON.parse(text))[id];
  if (report?.resolved) return 'resolved';
  const { FAIL_TO_PASS, PASS_TO_PASS } = report?.tests_status ?? {};
  return FAIL_TO_PASS?.failure.length && PASS_TO_PASS?.success.length ? 'unresolved' : 'no tests ran';
}

export const featurebench: Judge = async (hearing) => {
  const { dir, ids, change, signal } = hearing;
  const [predictions, run] =
    change === 'reference' ? ['gold', 'runs/gold'] : [await writeNothing(hearing), 'nothing'];
  await runTool(dir, signal, [
    'fb',
    'eval',
    '--dataset',
    dir,
    '--split',
    'full',
    '-p',
    predictions,
    '--n-concurrent',
    '1',
  ]);
  return Promise.all(ids.map((id) => readReport(join(dir, run, 'eval_outputs', id, 'attempt-1'), id)));
};

export const swebench: Judge = async (hearing) => {
  const { dir, ids, change, signal } = hearing;
  const [model, flags] =
    change === 'reference' ? ['gold', ['--gold']] : ['nothing', ['-p', await writeNothing(hearing)]];
  await runTool(dir, signal, ['swebench', 'eval', './tasks.jsonl', ...flags, '--run-id', change, '-j', '1']);
  return Promise.all(ids.map((id) => readReport(join(dir, 'logs/run_evaluation', change, model, id), id)));
};

export const harbor: Judge = async ({ dir, ids, change, signal }) => {
  // Neither agent needs a network, and some engines cannot make one. The verifier has a Compose file of its own.
  await writeFile(join(dir, 'offline.yaml'), 'services:\n  main:\n    network_mode: none\n');
  await runTool(dir, signal, [
    ...['harbor', 'run', '-p', 'tasks', '-a', change === 'reference' ? 'oracle' : 'nop', '-n', '1'],
    ...['-o', 'jobs', '--job-name', change, '--extra-docker-compose', 'offline.yaml'],
  ]);
  const job = join(dir, 'jobs', change);
  const scores = new Map<string, Score>();
  for (const entry of await readdir(job, { withFileTypes: true })) {
    if (!entry.isDirectory()) continue;
    const read = (path: string): Promise<string> => readFile(join(job, entry.name, path), 'utf8');
    const { task_name, verifier_result } = trialSchema.parse(JSON.parse(await read('result.json')));
    const { reward, resolved } = verifier_result?.rewards ?? {};
    if (resolved === 1 && reward === 1) scores.set(task_name, 'resolved');
    else if (resolved === 0 && reward === 0 && /^PASSED /m.test(await read('verifier/test-stdout.txt')))
      scores.set(task_name, 'unresolved');
  }
  return ids.map((id) => scores.get(id) ?? 'no tests ran');
};
