import { groupBy } from '../base/collections.js';
import type { StoredCandidate } from '../dataset/read/dataset.js';
import { decisionStatus } from '../dataset/read/query.js';
import type { StoredRepository } from '../dataset/schema/layout.js';
import type { BarData, Refusals, RepositoryRow, Row } from './data.js';

const EXAMPLES = 8;

/** A file that was left alone is recorded among the candidates, but is not one. */
function isCandidate({ verdict, variant_of }: StoredCandidate): boolean {
  return verdict !== 'left-alone' && !variant_of;
}

export function funnel(candidates: readonly StoredCandidate[], tasks: readonly Row[]): BarData[] {
  const inSplits = ['fast', 'lite'].map((name) => ({
    label: `In ${name}`,
    count: tasks.filter(({ splits }) => splits.includes(name)).length,
  }));
  return [
    { label: 'Candidates', count: candidates.filter(isCandidate).length },
    { label: 'Verified tasks', count: tasks.length },
    { label: 'Not rejected', count: tasks.filter((task) => decisionStatus(task) !== 'rejected').length },
    ...inSplits.filter(({ count }) => count > 0),
  ];
}

export function refusals(candidates: readonly StoredCandidate[]): Refusals[] {
  const refused = candidates
    .filter(({ verdict }) => verdict === 'refused')
    .sort((a, b) => (b.lines ?? 0) - (a.lines ?? 0));
  return [...groupBy(refused, ({ reason }) => reason ?? 'unknown')]
    .map(([reason, group]) => ({
      reason,
      count: group.length,
      examples: group
        .slice(0, EXAMPLES)
        .map(({ repo, feature, detail }) => ({ repository: repo.name, feature, detail })),
    }))
    .sort((a, b) => b.count - a.count);
}

export function repositoryRows(
  repositories: readonly StoredRepository[],
  candidates: readonly StoredCandidate[],
  tasks: readonly Row[],
): RepositoryRow[] {
  const candidatesIn = groupBy(candidates.filter(isCandidate), ({ repo }) => repo.dir);
  const tasksIn = groupBy(tasks, ({ repo }) => repo.dir);
  return repositories.map(({ name, commit, license, dir }) => ({
    ...{ name, commit, license },
    candidates: candidatesIn.get(dir)?.length ?? 0,
    tasks: tasksIn.get(dir)?.length ?? 0,
  }));
}
