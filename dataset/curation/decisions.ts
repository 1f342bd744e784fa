import { groupBy } from '../../base/collections.js';
import type { Task } from '../schema/task.js';
import type { Curation } from './curation.js';

export interface Decision {
  decision: 'accept' | 'reject';
  why: string | null;
  /** The id that it is filed under: the task's own, that of the feature at another commit, or its original's. */
  entry: string;
}

/** An id without its commit. Anything else, such as a feature key, stays as it is. */
export function featureKey(id: string): string {
  return id.replace(/^([^.]+)\.[0-9a-f]{8}(?=(\.[^.]+){3}$)/, '$1');
}

function decisions({ tasks }: Curation): Decision[] {
  return [...tasks].map(([entry, { decision, why }]) => ({ decision, why: why ?? null, entry }));
}

/**
 * Gives the decisions that apply to a task, the deciding one first. A bad feature stays bad at a later
 * commit, but an acceptance covers only the code and tests that were read. A variant with no decision of
 * its own is rejected with its original.
 */
export function decisionFinder(curation: Curation): (task: Pick<Task, 'id' | 'variant'>) => Decision[] {
  const byFeature = groupBy(decisions(curation), ({ entry }) => featureKey(entry));
  function decisionsOn(id: string): Decision[] {
    const related = byFeature.get(featureKey(id)) ?? [];
    const others = related.filter(({ entry }) => entry !== id);
    const basis = curation.bases.get(id)?.basis;
    const alike = others.filter(({ entry }) => basis && curation.bases.get(entry)?.basis === basis);
    return [
      ...related.filter(({ entry }) => entry === id),
      // New entries go at the end of the file, so the last is the curator's latest word on this code.
      ...alike.toReversed(),
      ...others.filter((other) => other.decision === 'reject' && !alike.includes(other)),
    ];
  }
  return ({ id, variant }) => {
    const [original] = variant ? decisionsOn(variant.of) : [];
    return [...decisionsOn(id), ...(original?.decision === 'reject' ? [original] : [])];
  };
}

/** What the file says about things that are not in the dataset. It is kept, since they may come back. */
export interface Orphans {
  decisions: Decision[];
  /** Repositories that have a quarantine and no task. */
  repositories: string[];
}

export function findOrphans(
  curation: Curation,
  tasks: readonly Pick<Task, 'id' | 'repo' | 'variant'>[],
): Orphans {
  const used = new Set(tasks.flatMap(decisionFinder(curation)).map(({ entry }) => entry));
  const names = new Set(tasks.map(({ repo }) => repo.name.toLowerCase()));
  return {
    decisions: decisions(curation).filter(({ entry }) => !used.has(entry)),
    repositories: [...curation.quarantine.keys()].filter((name) => !names.has(name.toLowerCase())),
  };
}
