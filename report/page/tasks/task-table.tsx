import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Row } from '../../data.js';
import type { Marks } from '../marks/use-marks.js';
import { Fitted } from '../shared/fitted.js';
import { count, number } from '../shared/format.js';
import { goTo, taskLink } from '../shared/route.js';
import type { Column } from './columns.js';
import type { TableQuery } from './query.js';

/** Laying out thousands of rows at each key would make the page drag. */
const PAGE = 100;

interface Props {
  tasks: readonly Row[];
  columns: readonly Column[];
  open: string | undefined;
  marks: Marks;
  sort: TableQuery['sort'];
  onSort(sort: TableQuery['sort']): void;
  page: number;
  setPage(page: number): void;
}

export function TaskTable({ tasks, columns, open, marks, sort, onSort, page, setPage }: Props): VNode {
  const current = useRef<HTMLTableRowElement>(null);
  const position = tasks.findIndex(({ id }) => id === open);
  useLayoutEffect(() => {
    if (position >= 0 && page !== Math.floor(position / PAGE)) setPage(Math.floor(position / PAGE));
  }, [position, sort, tasks.length]);
  useLayoutEffect(() => void current.current?.scrollIntoView({ block: 'nearest' }), [open, page]);

  const pages = Math.max(1, Math.ceil(tasks.length / PAGE));
  const shown = Math.min(page, pages - 1);
  const order = (heading: string): 'ascending' | 'descending' | undefined => {
    if (sort?.heading !== heading) return undefined;
    return sort.descending ? 'descending' : 'ascending';
  };
  return (
    <>
      <Fitted>
        <table class="tasks">
          <thead>
            <tr>
              {columns.map(({ heading, kind }) => (
                <th key={heading} class={kind} aria-sort={order(heading)}>
                  <button
                    type="button"
                    onClick={() => onSort({ heading, descending: order(heading) === 'ascending' })}
                  >
                    {heading}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {tasks.slice(shown * PAGE, (shown + 1) * PAGE).map((task) => (
              <tr
                key={task.id}
                ref={task.id === open ? current : null}
                aria-current={task.id === open}
                onClick={() => goTo(taskLink(task.id))}
              >
                {columns.map(({ heading, kind, cell }) => (
                  <td key={heading} class={kind} data-label={kind === 'main' ? undefined : heading}>
                    {cell(task, marks.pending.has(task.id))}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Fitted>
      <p class="row note">
        <span class="grow">
          {count(tasks.length, 'task')}
          {pages > 1 && `, page ${number(shown + 1)} of ${number(pages)}`}
        </span>
        {pages > 1 && (
          <>
            <button type="button" disabled={shown === 0} onClick={() => setPage(shown - 1)}>
              Previous
            </button>
            <button type="button" disabled={shown === pages - 1} onClick={() => setPage(shown + 1)}>
              Next
            </button>
          </>
        )}
      </p>
    </>
  );
}
