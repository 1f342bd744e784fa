import type { VNode } from 'preact';
import type { Row, RunSummary } from '../../data.js';
import { taskLink } from '../shared/route.js';

/** What a run's scores count, and its reader should look at. */
export function Doubts({ run, tasks }: { run: RunSummary; tasks: readonly Row[] }): VNode {
  const { suspicious, excused } = run;
  const titles = new Map(tasks.map(({ id, title }) => [id, title]));
  return (
    <>
      {suspicious.length > 0 && (
        <>
          <h3>Tasks with a suspicious attempt</h3>
          <ul>
            {suspicious.map((id) => (
              <li key={id}>{titles.has(id) ? <a href={taskLink(id)}>{titles.get(id)}</a> : id}</li>
            ))}
          </ul>
        </>
      )}
      {excused.length > 0 && (
        <>
          <h3>Tests excused as flaky</h3>
          <ul>
            {excused.map((test) => (
              <li key={test}>
                <code>{test}</code>
              </li>
            ))}
          </ul>
        </>
      )}
    </>
  );
}
