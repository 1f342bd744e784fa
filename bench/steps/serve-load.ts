import { randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { sha256 } from '../../base/fingerprint.js';
import { tell } from '../../cli/terminal/print.js';
import { listProcesses } from '../../runtime/local/processes.js';
import { type Row, table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { type Graded, type Server, withServer } from '../serve/server.js';
import { extractExample, type KnownSolution, knownSolutions } from '../serve/solutions.js';

const CLIENTS = 16;
const ROUND = 100;
/** It has no factor in common with `ROUND`, so it mixes a round's solutions and takes each once. */
const STRIDE = 37;
const MB = 2 ** 20;

interface Call {
  solution: KnownSolution;
  result: Graded;
  isRight: boolean;
}

/** No two patches are the same, so an answer cannot be remembered, and one for another call is noticed. */
async function call(server: Server, id: string, solution: KnownSolution, number: number): Promise<Call> {
  const note = `diff --git a/note.txt b/note.txt\nnew file mode 100644\n--- /dev/null\n+++ b/note.txt\n@@ -0,0 +1 @@\n+${number}\n`;
  const model_patch = solution.patch + note;
  const result = await server.grade({ instance_id: id, model_patch, n_attempt: number });
  const isRight =
    result.status === solution.status &&
    (result.reward === 1) === (solution.status === 'resolved') &&
    result.n_attempt === number &&
    result.patch_sha256 === sha256(model_patch);
  return { solution, result, isRight };
}

function descendantsOf(pid: number): number[] {
  const [processes, found] = [listProcesses(), new Set([pid])];
  for (const each of found) for (const { pid, parent } of processes) if (parent === each) found.add(pid);
  return [...found].slice(1);
}

async function processesWith(word: string): Promise<number[]> {
  const found: number[] = [];
  for (const { pid } of listProcesses())
    if ((await readFile(`/proc/${pid}/cmdline`, 'latin1').catch(() => '')).includes(word)) found.push(pid);
  return found;
}

/** The server's state between two rounds, when nothing runs. */
async function measure(server: Server, calls: number, word: string): Promise<Row> {
  const { heapUsed, external, rss } = await server.memory();
  const megabytes = [heapUsed, external, rss].map((bytes) => (bytes / MB).toFixed(1));
  const files = await readdir(`/proc/${server.pid}/fd`);
  return [
    calls,
    ...megabytes,
    files.length,
    descendantsOf(server.pid).length,
    (await processesWith(word)).length,
  ];
}

function verdictRow(solution: KnownSolution, calls: readonly Call[]): Row {
  const own = calls.filter((each) => each.solution === solution);
  const rewards = new Set(own.map(({ result }) => result.reward?.toFixed(3)));
  const right = own.filter(({ isRight }) => isRight).length;
  return [solution.name, solution.status, own.length, right, [...rewards].join(', ')];
}

/** `--samples` rounds of 100 calls from 16 clients, with hanging and crashing solutions among them. */
export async function serveLoad(bench: Bench): Promise<Findings> {
  const example = await extractExample(bench);
  const word = randomUUID();
  const solutions = await knownSolutions(example, word);
  const mix = solutions.flatMap((solution) => Array<KnownSolution>(solution.share).fill(solution));
  const [calls, states, seen]: [Call[], Row[], Set<number>] = [[], [], new Set()];

  const started = performance.now();
  await withServer(
    ['--dataset', example.dataset, '--jobs', String(bench.jobs)],
    bench.signal,
    async (server) => {
      let sent = 0;
      async function client(until: number): Promise<void> {
        while (sent < until) {
          const solution = mix[(sent++ * STRIDE) % ROUND];
          if (solution) calls.push(await call(server, example.files.task.id, solution, sent));
        }
      }
      for (let round = 1; round <= bench.samples; round++) {
        await Promise.all(Array.from({ length: CLIENTS }, () => client(round * ROUND)));
        const state = await measure(server, sent, word);
        states.push(state);
        tell(`${state.join(' ')}; ${calls.filter(({ isRight }) => !isRight).length} wrong`);
      }
      for (const pid of descendantsOf(server.pid)) seen.add(pid);
    },
  );
  const minutes = (performance.now() - started) / 60_000;
  const strays = new Set([
    ...listProcesses().flatMap(({ pid }) => (seen.has(pid) ? pid : [])),
    ...(await processesWith(word)),
  ]);

  const wrong = calls.filter(({ isRight }) => !isRight);
  return {
    sound: wrong.length === 0 && strays.size === 0 && states.every((state) => state.at(-1) === 0),
    markdown: [
      `${calls.length} calls from ${CLIENTS} clients took ${minutes.toFixed(1)} minutes at ${bench.jobs} at a time. Wrong verdicts: ${wrong.length}. Processes left after the server stopped: ${strays.size}.`,
      table(
        ['Solution', 'Expected', 'Calls', 'Right', 'Rewards'],
        solutions.map((solution) => verdictRow(solution, calls)),
      ),
      table(
        ['Call', 'Solution', 'Status', 'Reason'],
        wrong.map(({ solution, result }) => [
          result.n_attempt,
          solution.name,
          result.status,
          result.reason ?? '',
        ]),
      ),
      'The server after each round, in MB after a full collection:',
      table(
        ['Calls', 'Heap', 'Buffers', 'Resident', 'Open files', 'Its processes', "Solutions' processes"],
        states,
      ),
    ],
  };
}
