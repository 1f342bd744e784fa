import { z } from 'zod';
import { unique } from '../../../base/collections.js';
import { codeBlock } from '../../../base/markdown.js';
import type { Environment } from '../../../runtime/runtime.js';
import { applyEdits, nestTree, type Tree, textFile } from '../../../tree/tree.js';
import type { Example, ExampleRequest } from '../../seam/study.js';
import { readEvents } from '../../shared/runner/events.js';
import { probeCommand, probeFiles } from '../sandbox/probe.js';
import { workspaceVariables } from '../sandbox/workspace.js';
import type { PythonEnvironment } from '../settings/schema.js';

const stepSchema = z.object({ code: z.string(), output: z.string(), lines: z.array(z.string()) });
const eventSchema = z.object({ test: z.string(), steps: z.array(stepSchema) });

type Step = z.infer<typeof stepSchema>;

const TIME_LIMIT_MS = 120_000;
/** A longer answer is a test's whole expected output, and no example. */
const MAX_OUTPUT = 500;

/** What two runs within a second may agree on, and a run on another day or machine would not. */
const UNSTABLE_CODE =
  /\b(now|utcnow|today|time|getpid|gethostname|random|uuid[14]|mk[ds]temp|Temporary\w+)\b[(.]/;
const UNSTABLE_OUTPUT = /\b0x[0-9a-f]{6,}\b|\/tmp\b/;

/** Runs the examples twice, under two paths and hash seeds, and keeps what stays the same. */
export async function recordExamples(
  environment: Environment,
  { settings, generated }: PythonEnvironment,
  tree: Tree,
  request: ExampleRequest,
): Promise<Example[]> {
  const input = applyEdits(
    nestTree('first', applyEdits(generated, tree)),
    jobFile(request),
    await probeFiles(),
  );

  return environment.withSandbox({ shared: true }, async (sandbox) => {
    const run = (folder: string, hashSeed: number): Promise<unknown> =>
      sandbox.run({
        argv: probeCommand(sandbox, 'examples', sandbox.root, folder),
        cwd: folder,
        env: workspaceVariables(settings, `${sandbox.root}/${folder}`, hashSeed),
        timeoutMs: TIME_LIMIT_MS,
      });
    await sandbox.write(input);
    await run('first', 1);
    const first = [...readEvents((await sandbox.read('out')).get('first'), eventSchema)];
    if (first.length === 0) return [];
    const tests = request.tests.filter(({ id }) => first.some(({ test }) => test === id));
    await sandbox.write(jobFile({ ...request, tests }));
    await sandbox.run({ argv: ['mv', 'first', 'second'], cwd: '.' });
    await run('second', 2);

    const output = await sandbox.read('out');
    const confirmed = new Set(
      [...readEvents(output.get('second'), eventSchema)].flatMap(({ steps }) =>
        openings(steps).map(transcribe),
      ),
    );
    const secrets = (settings.overrides.pass_env ?? []).flatMap((name) => process.env[name] || []);
    const isFit = (steps: readonly Step[]): boolean =>
      confirmed.has(transcribe(steps)) &&
      steps.every((step) => isStable(step, [sandbox.root, sandbox.prefix, ...secrets]));
    return first.flatMap(({ test, steps }) => {
      const longest = openings(steps).findLast(isFit) ?? [];
      const lines = unique(longest.flatMap((step) => step.lines));
      return lines.length > 0 ? { test, lines, transcript: codeBlock(transcribe(longest), 'pycon') } : [];
    });
  });
}

function jobFile({ testFiles, ...request }: ExampleRequest): Tree {
  return new Map([['examples.json', textFile(JSON.stringify({ test_files: testFiles, ...request }))]]);
}

/** Each start of a session that ends in an answer, shortest first. */
function openings(steps: readonly Step[]): Step[][] {
  return steps.flatMap(({ output }, index) => (output ? [steps.slice(0, index + 1)] : []));
}

function isStable({ code, output }: Step, local: readonly string[]): boolean {
  const today = new Date().toISOString().slice(0, 10);
  return (
    output.length <= MAX_OUTPUT &&
    !UNSTABLE_CODE.test(code) &&
    !UNSTABLE_OUTPUT.test(output) &&
    ![...local, today].some((text) => output.includes(text) && !code.includes(text))
  );
}

function transcribe(steps: readonly Step[]): string {
  const shown = steps.map(({ code, output }) => {
    const prompted = `>>> ${code.replace(/\n+/g, '\n').replaceAll('\n', '\n... ')}`;
    return output ? `${prompted}\n${output.replace(/[^\P{Cc}\n\t]/gu, escapeControl)}` : prompted;
  });
  return shown.join('\n');
}

function escapeControl(character: string): string {
  return `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
}
