import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Index, Row } from '../../data.js';

export interface Mark {
  action: 'accept' | 'reject' | 'reset';
  why: string;
}

export interface Marks {
  /** The marks that `curation.yaml` does not hold yet, by task id. */
  pending: ReadonlyMap<string, Mark>;
  /** The tasks with the decisions that they will have once the marks are recorded. */
  tasks: readonly Row[];
  isStored: boolean;
  set(task: Row, mark: Mark): void;
  discard(): void;
}

/** One entry for each task, so that two tabs cannot overwrite each other's marks. */
function storageKey({ key }: Index, id: string): string {
  return `featcarve/1/${key}/${id}`;
}

function isRecorded({ action, why }: Mark, { decision }: Row): boolean {
  // A mark with no reason leaves the recorded one in place.
  return action === (decision?.decision ?? 'reset') && (why.trim() === '' || why === decision?.why);
}

/** Every local file shares the storage, so what it holds is checked before it reaches a command. */
function parse(stored: string | null): Mark | undefined {
  const [, action, why = ''] = stored?.match(/^(accept|reject|reset) (.*)$/s) ?? [];
  return action ? { action: action as Mark['action'], why } : undefined;
}

/** Undefined where the browser forbids storage. */
function load(index: Index): Map<string, Mark> | undefined {
  try {
    const marks = new Map<string, Mark>();
    for (const task of index.tasks) {
      const mark = parse(localStorage.getItem(storageKey(index, task.id)));
      if (mark && isRecorded(mark, task)) localStorage.removeItem(storageKey(index, task.id));
      else if (mark) marks.set(task.id, mark);
    }
    return marks;
  } catch {
    return undefined;
  }
}

function withMark(task: Row, mark: Mark | undefined): Row {
  if (!mark) return task;
  const { action, why } = mark;
  return { ...task, decision: action === 'reset' ? null : { decision: action, why, entry: task.id } };
}

export function useMarks(index: Index): Marks {
  const stored = useMemo(() => load(index), [index]);
  const [pending, setPending] = useState<ReadonlyMap<string, Mark>>(stored ?? new Map());
  const [isStored, setStored] = useState(stored !== undefined);
  useLayoutEffect(() => {
    const reload = (): void => setPending((marks) => load(index) ?? marks);
    addEventListener('storage', reload);
    return () => removeEventListener('storage', reload);
  }, [index]);

  function store(id: string, mark: Mark | undefined): void {
    try {
      if (mark) localStorage.setItem(storageKey(index, id), `${mark.action} ${mark.why}`);
      else localStorage.removeItem(storageKey(index, id));
    } catch {
      setStored(false);
    }
    setPending((marks) => {
      const others = [...marks].filter(([other]) => other !== id);
      return new Map(mark ? [...others, [id, mark]] : others);
    });
  }

  return {
    pending,
    isStored,
    tasks: useMemo(() => index.tasks.map((task) => withMark(task, pending.get(task.id))), [index, pending]),
    set({ id }, mark): void {
      const recorded = index.tasks.find((task) => task.id === id);
      store(id, recorded && isRecorded(mark, recorded) ? undefined : mark);
    },
    discard(): void {
      for (const id of pending.keys()) store(id, undefined);
    },
  };
}
