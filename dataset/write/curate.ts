import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { unique } from '../../base/collections.js';
import { replaceFile } from '../../base/replace-file.js';
import type { YamlFile } from '../../base/yaml-file.js';
import { readCuration } from '../curation/curation.js';
import { type Decision, decisionFinder } from '../curation/decisions.js';
import { deleteEntry, setEntry } from '../curation/edit.js';
import { storedVariant } from '../files/history.js';
import type { Dataset } from '../read/dataset.js';
import { expandId } from '../read/id-prefix.js';
import { CURATION } from '../schema/layout.js';

export interface CurateRequest {
  action: Decision['decision'] | 'reset';
  /** Ids or unique prefixes. `reset` also takes those of tasks that are gone. */
  ids: readonly string[];
  why?: string;
}

export interface DecisionChange {
  id: string;
  before: Decision['decision'] | null;
  after: Decision['decision'] | null;
}

/** Records decisions in `curation.yaml`: all of them, or none if an id is wrong. */
export async function curate(
  dataset: Dataset,
  { action, ids, why }: CurateRequest,
): Promise<DecisionChange[]> {
  const curation = await readCuration(dataset.dir);
  const { document } = curation.file;
  const present = await dataset.ids();
  const known = action === 'reset' ? unique([...present, ...curation.tasks.keys()]) : present;
  const chosen = unique(ids.map((prefix) => expandId(prefix, known, dataset.dir)));
  const decisionsOn = decisionFinder(curation);

  const changes = new Map<string, DecisionChange>();
  for (const id of chosen) {
    const decisions = decisionsOn({ id });
    const [held] = decisions;
    changes.set(id, { id, before: held?.decision ?? null, after: action === 'reset' ? null : action });
    if (action !== 'reset') {
      setEntry(document, id, { decision: action, why: why ?? (held?.decision === action ? held.why : null) });
      continue;
    }
    // A decision filed under another commit would come back into force, so it goes too.
    for (const { entry, decision } of decisions) {
      deleteEntry(document, entry);
      changes.set(entry, { id: entry, before: decision, after: null });
    }
  }
  await saveCuration(dataset.dir, curation.file);

  // A variant with no decision of its own has its original's rejection, which resetting the variant leaves.
  const decisionsNow = decisionFinder(await readCuration(dataset.dir));
  for (const change of changes.values()) {
    const task = { id: change.id, variant: await storedVariant(dataset.dir, change.id) };
    if (!task.variant) continue;
    change.before ??= decisionsOn(task)[0]?.decision ?? null;
    change.after ??= decisionsNow(task)[0]?.decision ?? null;
  }
  return [...changes.values()];
}

export async function saveCuration(dir: string, { document, lineEnding }: YamlFile): Promise<void> {
  // It may be a link into the repository that keeps it.
  const target = await realpath(join(dir, CURATION)).catch(() => join(dir, CURATION));
  await replaceFile(target, document.toString({ lineWidth: 0 }).replaceAll('\n', lineEnding));
}
