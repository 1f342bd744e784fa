import PQueue from 'p-queue';
import { describeError } from '../../base/errors.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import { withoutRevision } from '../../dataset/schema/revision.js';
import type { Task } from '../../dataset/schema/task.js';
import { allEnded, type Context, type Reporter } from '../../execution/context.js';
import { NO_TOKENS, type Tokens } from '../../execution/model/tokens.js';
import type { Project } from '../../extractors/seam/project.js';
import { CuratedError, openReviser } from '../revise/reviser.js';
import { composeStatement } from '../statement/compose.js';
import { askForRevision } from './ask.js';
import { gatherMaterial } from './material.js';
import type { Writer } from './writer.js';

export interface Rewritten {
  /** `curated` has a curator's revision, which stays. */
  status: 'revised' | 'unchanged' | 'curated' | 'failed';
  /** As it is now stored. */
  task: Task;
  /** The answers that were asked for. None where the cache had one. */
  tries: number;
  tokens: Tokens;
  /** Why it failed. */
  error?: string;
}

/** The tasks of one repository, and who writes their statements. */
export interface Rewriting {
  context: Context;
  dataset: Dataset;
  report: Reporter;
  /** Called only for a task that needs it. `project` is as the task's level sees it. */
  open(task: Task): Promise<{ project: Project; writer: Writer }>;
  /** The tasks that are written at a time. */
  atOnce: number;
  force: boolean;
  /** Whether a curator's revision may be replaced. */
  replacesCurated: boolean;
}

/** A local server answers in turn, so more tasks would spend their time limit in its queue. */
export const AT_ONCE = 2;

/** Has the statements of stored tasks written anew. A task that fails keeps its own, with a warning. */
export async function rewriteAll(rewriting: Rewriting, tasks: readonly Task[]): Promise<Rewritten[]> {
  const { context, report, atOnce } = rewriting;
  const queue = new PQueue({ concurrency: atOnce });
  let done = 0;
  return allEnded(
    tasks.map((task) =>
      queue.add(async () => {
        context.options.signal?.throwIfAborted();
        const outcome = await rewrite(rewriting, task);
        if (outcome.error) report.warn(`${task.id} keeps its statement. ${outcome.error}`);
        report.count('write', ++done, tasks.length);
        return outcome;
      }),
    ),
  );
}

async function rewrite(rewriting: Rewriting, task: Task): Promise<Rewritten> {
  const { context, dataset, force, replacesCurated } = rewriting;
  let cost = { tries: 0, tokens: NO_TOKENS };
  if (task.statement_by === 'curator' && !replacesCurated) return { status: 'curated', task, ...cost };
  try {
    const { project, writer } = await rewriting.open(task);
    // No slot is held while the writer works, which is mostly waiting.
    const { files, trees, check, store } = await context.inSlot(() =>
      openReviser(context, dataset, task, project),
    );
    const material = gatherMaterial(withoutRevision(files), trees);
    const result = await askForRevision({ writer, material, check, force });
    cost = { tries: result.tries, tokens: result.tokens };
    if (result.status === 'failed')
      return { status: 'failed', task, ...cost, error: `${writer.name} failed: ${result.cause}.` };

    const { by, title, drafts } = result.revision;
    const { specs } = composeStatement(title, drafts);
    const isSame = Object.entries(specs).every(([level, text]) => files.specs[level] === text);
    if (isSame && files.task.statement_by === by) return { status: 'unchanged', task, ...cost };
    return {
      status: 'revised',
      task: await store({ ...result.revision, sparesCurated: !replacesCurated }),
      ...cost,
    };
  } catch (error) {
    context.options.signal?.throwIfAborted();
    if (error instanceof CuratedError) return { status: 'curated', task, ...cost };
    return { status: 'failed', task, ...cost, error: describeError(error) };
  }
}
