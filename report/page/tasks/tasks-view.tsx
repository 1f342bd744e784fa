import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Index } from '../../data.js';
import type { Marks } from '../marks/use-marks.js';
import { useKeys } from '../shared/keys.js';
import { usePlace } from '../shared/place.js';
import { goTo, taskLink } from '../shared/route.js';
import { TaskPane } from '../task/task-pane.js';
import { columnsOf } from './columns.js';
import { Filters } from './filters.js';
import { applyQuery, EVERYTHING, inOrder, isQuery, type TableQuery, withinFacets } from './query.js';
import { TaskTable } from './task-table.js';

interface Props {
  index: Index;
  marks: Marks;
  /** The id of the task to show beside the table, or its start. */
  link: string | undefined;
}

const KEYS = { j: 'next', k: 'previous', '/': 'search' };
const TASK_KEYS = { '1–7': 'sections', s: 'statement level', w: 'reason', Esc: 'close' };

/** The task that a link names, or else what to tell the reader. */
function follow(link: string | undefined, { tasks, others }: Index): { open?: string; problem?: string } {
  if (!link) return {};
  const ids = [...tasks, ...others].map(({ id }) => id);
  const found = ids.includes(link) ? [link] : ids.filter((id) => id.startsWith(link));
  if (found.length === 0) return { problem: `No task has an id that starts with "${link}".` };
  if (found.length > 1) return { problem: `${found.length} tasks have an id that starts with "${link}".` };
  const isLeftOut = others.some(({ id }) => id === found[0]);
  return isLeftOut
    ? { problem: `${found[0]} is in the dataset, but not in this report.` }
    : { open: found[0] };
}

export function TasksView({ index, marks, link }: Props): VNode {
  const [kept, keepQuery] = usePlace('query', EVERYTHING, isQuery);
  const [page, setPage] = usePlace('page', 0);
  const query = useMemo(() => withinFacets(kept, index.tasks), [kept, index]);
  function setQuery(next: TableQuery): void {
    keepQuery(next);
    setPage(0);
  }
  const { open, problem } = useMemo(() => follow(link, index), [link, index]);
  const columns = useMemo(() => columnsOf(index), [index]);
  // Marks do not sort the table again, or the next task would be another than it seems.
  const order = useMemo(() => inOrder(marks.tasks, query.sort, columns), [query.sort, columns]);
  const byId = new Map(marks.tasks.map((row) => [row.id, row]));
  const tasks = applyQuery(
    order.flatMap((id) => byId.get(id) ?? []),
    query,
    open,
  );
  const position = tasks.findIndex(({ id }) => id === open);
  const task = tasks[position];

  function step(by: number): void {
    const next = tasks[position + by];
    if (next) goTo(taskLink(next.id), task ? 'replace' : 'push');
  }
  useKeys({ j: () => step(1), k: () => step(-1), Escape: () => goTo('#tasks') });

  return (
    <main class={task ? 'browser split' : 'browser'}>
      <section class="list">
        {problem && <p class="warning">{problem}</p>}
        <Filters {...{ query, setQuery }} tasks={index.tasks} />
        <TaskTable
          {...{ tasks, columns, open, marks, page, setPage }}
          sort={query.sort}
          onSort={(sort) => setQuery({ ...query, sort })}
        />
      </section>
      {task && <TaskPane {...{ task, marks, step }} />}
      <footer class="keys">
        {Object.entries({ ...KEYS, ...(task && TASK_KEYS) }).map(([key, meaning]) => (
          <span key={key}>
            <kbd>{key}</kbd> {meaning}
          </span>
        ))}
      </footer>
    </main>
  );
}
