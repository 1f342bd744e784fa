import { readFile } from 'node:fs/promises';
import { decodeText } from '../../base/decode-text.js';
import { UsageError } from '../../base/errors.js';
import { readRevisions } from '../../dataset/files/revision-file.js';
import { openStoredDataset } from '../../dataset/read/dataset.js';
import { featureName } from '../../dataset/schema/identity.js';
import { type StoredRevision, withoutRevision } from '../../dataset/schema/revision.js';
import type { Task, TaskFiles } from '../../dataset/schema/task.js';
import { withContext } from '../../execution/context.js';
import type { RunOptions } from '../../execution/options.js';
import { composeStatement } from '../statement/compose.js';
import { matchParts } from './match-parts.js';
import { type Part, partsOf } from './passages.js';
import { type DraftFile, readDraft } from './read-draft.js';
import { openReviser, type Problem, readIntact } from './reviser.js';
import { writeDraft } from './write-draft.js';

export interface TaskChoice {
  dataset: string;
  /** An id, or a unique prefix. */
  id: string;
}

export interface Objection extends Pick<Problem, 'gate' | 'message'> {
  /** Of the draft file. */
  line: number;
}

export type RevisionOutcome =
  { status: 'revised' | 'unchanged'; task: Task } | { status: 'refused'; task: Task; problems: Objection[] };

/** A task's statement as a file to edit. `kept` takes a revision of its feature that is not applied to it. */
export async function draftOf({
  dataset,
  id,
  kept,
}: TaskChoice & { kept?: boolean }): Promise<{ task: Task; text: string }> {
  const files = await readIntact(dataset, id);
  const { task } = files;
  const statement = kept ? await findKept(dataset, files) : { ...files, title: task.title };
  return { task, text: writeDraft(task.id, statement.title, partsOf(statement, task.id)) };
}

/** Checks an edited draft with the text gates, and stores it if they pass. */
export async function reviseFromFile(
  options: TaskChoice & RunOptions & { from: string },
): Promise<RevisionOutcome> {
  const { from } = options;
  const files = await readIntact(options.dataset, options.id);
  const { task } = files;
  const file = readDraft(await readTyped(from), from);
  checkDraft(file, task, from);

  const present = partsOf(files, task.id);
  const drafts = matchParts(file.passages, [...present, ...partsOf(withoutRevision(files), task.id)], task);
  const revision = { by: 'curator', title: file.title, drafts } as const;
  const specsOf = (title: string, parts: readonly Part[]): string =>
    JSON.stringify(composeStatement(title, parts).specs);
  if (specsOf(file.title, drafts) === specsOf(task.title, present)) return { status: 'unchanged', task };

  const dataset = await openStoredDataset(options.dataset);
  return withContext(options, async (context) => {
    const reviser = await openReviser(context, dataset, task);
    const problems = reviser
      .check(revision)
      .map(({ gate, message, ...place }) => ({ gate, line: lineOf(file, place), message }))
      .sort((a, b) => a.line - b.line);
    if (problems.length > 0) return { status: 'refused', task, problems };
    return { status: 'revised', task: await reviser.store(revision) };
  });
}

async function findKept(dataset: string, { task, generated }: TaskFiles): Promise<StoredRevision> {
  const all = await readRevisions(dataset, (key) => featureName(key) === featureName(task.feature_key));
  const kept = all.filter(({ basis }) => basis !== generated?.basis);
  const [latest] = kept.sort((a, b) => (b.sequence ?? 0) - (a.sequence ?? 0));
  if (latest) return latest;
  throw new UsageError(`The dataset keeps no other revision for ${task.id}. Leave out --kept.`);
}

async function readTyped(path: string): Promise<string> {
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new UsageError(
      code === 'ENOENT'
        ? `There is no file ${path}. "featcarve draft" writes one to edit.`
        : `Cannot read ${path} (${code}). Check that it is a file that you may read.`,
    );
  });
  return decodeText(bytes);
}

function checkDraft({ id, passages, titleLine }: DraftFile, task: Task, path: string): void {
  if (id !== undefined && featureName(id) !== featureName(task.id))
    throw new UsageError(
      `${path} is a draft of ${id}, not of ${task.id}.\nTo use it all the same, delete its opening comment.`,
    );
  if (!passages.some(({ level }) => level === 'fuzzy-1'))
    throw new UsageError(
      `${path}:${titleLine}: no part is marked [fuzzy-1], so the vaguest statement would ask for nothing.`,
    );
}

function lineOf(
  { passages, titleLine }: DraftFile,
  { draft = -1, offset = 0 }: Pick<Problem, 'draft' | 'offset'>,
): number {
  const passage = passages[draft];
  if (!passage) return titleLine;
  return offset === 'heading' ? passage.headingLine : passage.line + offset;
}
