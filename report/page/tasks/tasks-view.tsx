import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Index } from '../../data.js';
import type { Marks } from '../marks/use-marks.js';
import { useKeys } from '../shared/keys.js';
import { goTo, taskLink } from '../shared/route.js';
import { TaskPane } from '../task/task-pane.js';
import { columnsOf } from './columns.js';
import { Filters } from './filters.js';
import { applyQuery, type TableQuery } from './query.js';
import { TaskTable } from './task-table.js';

interface Props {
  index: Index;
  marks: Marks;
  /** The id of the task to show beside the table. */
  open: string | undefined;
  query: TableQuery;
  setQuery(query: TableQuery): void;
}

const KEYS = { j: 'next', k: 'previous', '/': 'search' };
const TASK_KEYS = { '1–7': 'sections', s: 'statement level', w: 'reason', Esc: 'close' };

export function TasksView({ index, marks, open, query, setQuery }: Props): VNode {
  const columns = useMemo(() => columnsOf(index), [index]);
  const tasks = applyQuery(marks.tasks, query, { columns, open });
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
        <Filters {...{ query, setQuery }} tasks={index.tasks} />
        <TaskTable
          {...{ tasks, columns, open, marks }}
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
