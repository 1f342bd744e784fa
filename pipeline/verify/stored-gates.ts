import { z } from 'zod';
import { unique } from '../../base/collections.js';
import { type TaskTrees, taskTrees } from '../../dataset/files/task-trees.js';
import { taskDigest } from '../../dataset/schema/identity.js';
import type { Gate, Task, TaskFiles } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import type { Codebase, DefinitionId } from '../../extractors/seam/codebase.js';
import type { Tree } from '../../tree/tree.js';
import { judgeBlackBox } from '../gates/black-box.js';
import { judgeFailToPass, runWithoutFeature } from '../gates/fail-to-pass.js';
import { findUnrestored, judgeGold, runOnSource } from '../gates/gold.js';
import { judgeLeak, longBodies, templatesBrought } from '../gates/leak.js';
import { judgeLiterals } from '../gates/literals.js';
import { judgePassToPass, runWorkspace } from '../gates/pass-to-pass.js';
import { judgeRecall, runRecalled } from '../gates/recall.js';
import { judgeRename, runRenamed } from '../gates/rename.js';
import { storedSecrets } from '../gates/secrets.js';
import { hiddenTests, type TestLists } from '../gates/setup.js';
import { StubRuns } from '../gates/stub.js';

const texts = z.array(z.string()).catch([]);

/** What the gates found out from the trace, which is not stored. */
const evidenceSchema = z.object({
  stub: z.object({ required: z.int().catch(1), kept_real: texts }).catch({ required: 1, kept_real: [] }),
  rename: z.object({ renamed: texts }).catch({ renamed: [] }),
  literals: z.object({ literals: texts }).catch({ literals: [] }),
});

const TOO_NEW: Gate = { status: 'not-run', summary: 'the task was stored before this gate existed' };

/** Gives a function that runs every gate on one of these stored tasks, which have one `projectKey`. */
export function storedGateRunner(
  repository: ReopenedRepository,
  tasks: readonly Task[],
): (files: TaskFiles) => Promise<Task['gates']> {
  const read = (source: Tree, of: readonly Task[]): Promise<Codebase> =>
    repository.project.readCodebase(source, {
      tests: unique(of.flatMap((task) => [...task.fail_to_pass, ...task.pass_to_pass])),
      ranFiles: new Set(of.flatMap(({ removed }) => removed.map(({ file }) => file))),
    });
  let shared: Promise<Codebase> | undefined;
  return async (files) => {
    const trees = await taskTrees(repository.files, files);
    if (files.task.level === 1) shared ??= read(trees.solved, tasks);
    const codebase = shared ?? read(trees.solved, [files.task]);
    return runStoredGates({ ...repository, trees, codebase: await codebase }, files);
  };
}

async function runStoredGates(
  repository: ReopenedRepository & { codebase: Codebase; trees: TaskTrees },
  files: TaskFiles,
): Promise<Task['gates']> {
  const { task, specs, variant } = files;
  const { project, limits, codebase, trees } = repository;
  const setup = { tests: project.tests, limits, trees };
  const lists = listsOf(task);
  const { failToPass, visiblePassToPass: visible } = lists;
  const hidden = hiddenTests(lists);
  const listed = [...hidden, ...visible];
  const { stub, rename, literals } = evidenceSchema.parse(task.gates);
  const functions = task.removed
    .filter(({ kind }) => kind === 'function' || kind === 'method')
    .map(({ file, name }) => `${file}::${name}`)
    .filter((id) => codebase.definitions.has(id));

  const stubs = new StubRuns(setup, {
    codebase,
    functions,
    kept: stub.kept_real,
    failToPass,
    minTests: stub.required,
  });
  const installedCopies = await project.findInstalledCopies(longBodies(codebase, functions));
  const hiddenCode = {
    codebase,
    functions,
    tests: hiddenDefinitions(codebase, hidden),
    templates: templatesBrought(codebase, trees),
  };
  return {
    pass_to_pass: judgePassToPass(visible, await runWorkspace(setup, visible, repository.unloadable)),
    fail_to_pass: judgeFailToPass(lists, await runWithoutFeature(setup, hidden)),
    stub: await stubs.judge(failToPass),
    gold: judgeGold(listed, await runOnSource(setup, listed), await findUnrestored(setup, files)),
    rename: judgeRename(
      rename.renamed,
      hidden,
      await runRenamed(setup, { codebase, helpers: rename.renamed }, hidden),
    ),
    literals: judgeLiterals(literals.literals, specs.full ?? ''),
    leak: judgeLeak(hiddenCode, { workspace: trees.workspace, specs, installedCopies }).gate,
    black_box: task.gates.black_box
      ? judgeBlackBox(storedSecrets(task, codebase, trees.workspace), specs)
      : TOO_NEW,
    ...(variant && {
      recall: judgeRecall(
        await runRecalled(
          { ...setup, source: trees.solved },
          { ...variant, controlTests: variant.project.control_tests },
          hidden,
        ),
      ),
    }),
    ...(taskDigest(files) === task.digest
      ? {}
      : { digest: { status: 'failed', summary: 'its files were changed after it was verified' } }),
  };
}

function listsOf({ fail_to_pass, pass_to_pass, hidden_pass_to_pass }: Task): TestLists {
  const hidden = new Set(hidden_pass_to_pass);
  return {
    failToPass: fail_to_pass,
    hiddenPassToPass: hidden_pass_to_pass,
    visiblePassToPass: pass_to_pass.filter((test) => !hidden.has(test)),
  };
}

/** An inherited test may stay in its base class, for the other subclasses. */
export function hiddenDefinitions(codebase: Codebase, hidden: readonly TestId[]): DefinitionId[] {
  const own = hidden.flatMap((test) => {
    const location = codebase.locateTest(test);
    return location.kind === 'function' &&
      codebase.definitions.get(location.definition)?.parent === location.holder
      ? location.definition
      : [];
  });
  return unique(own);
}
