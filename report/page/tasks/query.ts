import { unique } from '../../../base/collections.js';
import { DECISION_STATUSES, decisionStatus, sortBy } from '../../../dataset/read/query.js';
import type { Row } from '../../data.js';
import type { Column } from './columns.js';

/** Which tasks the table shows, and in what order. */
export interface TableQuery {
  search: string;
  /** The chosen value of each facet. */
  facets: Readonly<Record<string, string>>;
  sort: { heading: string; descending: boolean } | null;
}

export const EVERYTHING: TableQuery = { search: '', facets: {}, sort: null };

export function isQuery(kept: unknown): boolean {
  const { search, facets } = kept as Partial<TableQuery>;
  return typeof search === 'string' && facets instanceof Object;
}

/** The values that a task has, for each thing that can be filtered on. */
const FACETS: Readonly<Record<string, (task: Row) => readonly string[]>> = {
  Repository: ({ repo }) => [repo.name],
  Split: ({ splits }) => splits,
  Level: ({ level }) => [`level ${level}`],
  Stratum: ({ stratum }) => (stratum ? [stratum] : []),
  Kind: ({ variant, superseded_by }) => [superseded_by ? 'superseded' : variant ? 'variant' : 'original'],
  Flag: ({ flags }) => (flags.length > 0 ? ['(flagged)', ...flags] : ['(not flagged)']),
  Decision: (task) => [decisionStatus(task)],
};

/** The facets that can tell tasks apart, each with its values. */
export function facetsOf(tasks: readonly Row[]): [string, readonly string[]][] {
  return Object.entries(FACETS).flatMap(([name, valuesOf]): [string, readonly string[]][] => {
    const values = name === 'Decision' ? DECISION_STATUSES : unique(tasks.flatMap(valuesOf)).sort();
    return values.length > 1 ? [[name, values]] : [];
  });
}

export function inOrder(
  tasks: readonly Row[],
  sort: TableQuery['sort'],
  columns: readonly Column[],
): string[] {
  const column = columns.find(({ heading }) => heading === sort?.heading);
  return (column && sort ? sortBy(tasks, column.value, sort.descending) : tasks).map(({ id }) => id);
}

/** Drops the choices that were kept from another report, and that this one offers no way to undo. */
export function withinFacets(query: TableQuery, tasks: readonly Row[]): TableQuery {
  const offered = new Map(facetsOf(tasks));
  const chosen = Object.entries(query.facets).filter(([name, value]) => offered.get(name)?.includes(value));
  return { ...query, facets: Object.fromEntries(chosen) };
}

/** The open task is always among them, so that marking it does not lose the curator's place. */
export function applyQuery(
  tasks: readonly Row[],
  { search, facets }: TableQuery,
  open: string | undefined,
): Row[] {
  const words = search.toLowerCase().split(/\s+/);
  const isWanted = (task: Row): boolean => {
    const text = [task.id, task.title, task.repo.name, ...task.flags, task.decision?.why]
      .join(' ')
      .toLowerCase();
    return (
      words.every((word) => text.includes(word)) &&
      Object.entries(facets).every(([name, value]) => !value || FACETS[name]?.(task).includes(value))
    );
  };
  return tasks.filter((task) => task.id === open || isWanted(task));
}
