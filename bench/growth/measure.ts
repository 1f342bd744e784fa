// Prints what graph and selection cost on one folder. It runs in a process of its own, with --expose-gc.
import { setTimeout as sleep } from 'node:timers/promises';
import { RunMemory } from '../../execution/remembered.js';
import { firstLimits } from '../../execution/time-limits.js';
import { filesThatRan } from '../../pipeline/analyse/trace-tests.js';
import { chooseFileSubjects } from '../../pipeline/graph/file-subjects.js';
import { buildGraph } from '../../pipeline/graph/graph.js';
import { findSubjects } from '../../pipeline/graph/subjects.js';
import { readOptions } from '../../pipeline/job/settings.js';
import { pickDistinct } from '../../pipeline/select/overlap.js';
import { selectCandidates } from '../../pipeline/select/select.js';
import { readSourceNotes } from '../../pipeline/statement/evidence/source-notes.js';
import { withProject } from '../../test/support/prepared-project.js';

async function heldMegabytes(): Promise<number> {
  // Buffers and the parser's trees are freed only on a later turn.
  for (let round = 0; round < 3; round++) {
    globalThis.gc?.();
    await sleep(50);
  }
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

await withProject(
  { repo: process.argv[2] ?? '' },
  { runtime: 'local' },
  async (project, { tree: source }) => {
    const recorded = new RunMemory({ force: false }).remembering(project);
    const traced = await recorded.tests.run(source, { limits: firstLimits(undefined), trace: true });
    const [before, started] = [await heldMegabytes(), performance.now()];
    const codebase = await project.readCodebase(source, {
      tests: traced.collected,
      ranFiles: filesThatRan(traced.calls),
    });
    const graph = buildGraph(codebase, { traced, stable: traced.collected });
    const graphSeconds = (performance.now() - started) / 1000;

    // Not timed: it serves the statements, file by file, and its cost would hide the others'.
    const { checkedBy } = await readSourceNotes(recorded, source, codebase);
    const built = performance.now();
    const subjects = findSubjects(graph, chooseFileSubjects(graph, checkedBy), source);
    const settings = readOptions({ repos: ['.'] });
    const selection = selectCandidates(graph, subjects, settings);
    const picked = pickDistinct(selection.ranked, [], Number.POSITIVE_INFINITY);
    const seconds = { graph: graphSeconds, selection: (performance.now() - built) / 1000 };
    const held = (await heldMegabytes()) - before;
    const peak = process.resourceUsage().maxRSS / 1024;
    console.log(
      JSON.stringify({ ...seconds, held, peak, tests: graph.tests.size, candidates: picked.length }),
    );
  },
);
