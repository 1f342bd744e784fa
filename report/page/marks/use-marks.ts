import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { lookUp, unique } from '../../../base/collections.js';
import type { Index, Named, Row } from '../../data.js';
import { actionOf, type Mark, type MarkState, stateOf } from './mark.js';
import { readMark, writeMark } from './storage.js';

type ById = ReadonlyMap<string, Mark>;

export interface Marks {
  /** The marks that `curation.yaml` does not hold yet, by task id. The report need not show their tasks. */
  pending: ById;
  /** The marks that give way to a decision which was recorded after them. */
  overtaken: ById;
  /** The tasks with the decisions that they will have once the marks are recorded. */
  tasks: readonly Row[];
  isStored: boolean;
  /** Any task of the dataset, with its recorded decision. */
  recorded(id: string): Named;
  /** The reason that was typed for a task, even an undecided one. */
  typed(id: string): string;
  set(id: string, mark: Pick<Mark, 'action' | 'why'>): void;
  /** Notes that the commands for the pending marks have been on the screen, and so may have been run. */
  offer(): void;
  discard(ids: Iterable<string>): void;
}

/** Undefined where the browser forbids storage. */
function load(index: Index, tasks: Iterable<Named>): ById | undefined {
  try {
    const marks = new Map<string, Mark>();
    for (const task of tasks) {
      const mark = readMark(index, task.id);
      if (!mark) continue;
      const isNote = mark.action === 'reset' && mark.why !== '';
      const isDone = mark.curated < index.curated && stateOf(mark, task, index.curated) === 'settled';
      if (isDone && !isNote) writeMark(index, task.id, undefined);
      else marks.set(task.id, mark);
    }
    return marks;
  } catch {
    return undefined;
  }
}

function withMark(task: Row, mark: Mark | undefined): Row {
  if (!mark) return task;
  const { action } = mark;
  const why = mark.why || (action === actionOf(task) ? (task.decision?.why ?? null) : null);
  return { ...task, decision: action === 'reset' ? null : { decision: action, why, entry: task.id } };
}

export function useMarks(index: Index): Marks {
  const all = useMemo(
    () => new Map<string, Named>([...index.tasks, ...index.others].map((task) => [task.id, task])),
    [index],
  );
  const stored = useMemo(() => load(index, all.values()), [index, all]);
  const [marks, setMarks] = useState<ById>(stored ?? new Map());
  const [isStored, setStored] = useState(stored !== undefined);
  useLayoutEffect(() => {
    const reload = (): void => setMarks((held) => load(index, all.values()) ?? held);
    addEventListener('storage', reload);
    return () => removeEventListener('storage', reload);
  }, [index, all]);

  const [pending, overtaken] = useMemo(() => {
    const having = (state: MarkState): ById =>
      new Map([...marks].filter(([id, mark]) => stateOf(mark, lookUp(all, id), index.curated) === state));
    return [having('pending'), having('overtaken')];
  }, [index, all, marks]);

  function store(changes: readonly (readonly [string, Mark | undefined])[]): void {
    if (changes.length === 0) return;
    try {
      for (const [id, mark] of changes) writeMark(index, id, mark);
    } catch {
      setStored(false);
    }
    setMarks((held) => {
      const next = new Map(held);
      for (const [id, mark] of changes) {
        if (mark) next.set(id, mark);
        else next.delete(id);
      }
      return next;
    });
  }

  return {
    ...{ pending, overtaken, isStored },
    tasks: useMemo(() => index.tasks.map((task) => withMark(task, pending.get(task.id))), [index, pending]),
    recorded: (id) => lookUp(all, id),
    typed: (id) => (overtaken.has(id) ? '' : (marks.get(id)?.why ?? '')),
    set(id, { action, why }): void {
      const known = unique([actionOf(lookUp(all, id)), ...(pending.get(id)?.known ?? [])]);
      store([[id, { action, why, known, curated: index.curated }]]);
    },
    offer(): void {
      const fresh = [...pending].filter(([, { action, known }]) => !known.includes(action));
      const knownOf = (id: string, mark: Mark): Mark['known'] =>
        unique([actionOf(lookUp(all, id)), ...mark.known, mark.action]);
      store(fresh.map(([id, mark]) => [id, { ...mark, known: knownOf(id, mark) }]));
    },
    discard: (ids) => store([...ids].map((id) => [id, undefined])),
  };
}
