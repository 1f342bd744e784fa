import type { VNode } from 'preact';
import { unique } from '../../../base/collections.js';
import { describeDifference } from '../../../evaluation/score/figures.js';
import type { Index, Row } from '../../data.js';
import { plain } from '../shared/format.js';
import { taskLink } from '../shared/route.js';
import { Card, Table } from '../shared/widgets.js';

/** The first run's resolved rate on a task less the second's. Undefined unless both tried it. */
function lead({ scores }: Row, first: number, second: number): number | undefined {
  const [a, b] = [scores[first], scores[second]];
  return a && b ? a.resolvedRate - b.resolvedRate : undefined;
}

function TaskList({ tasks }: { tasks: readonly Row[] }): VNode | string {
  if (tasks.length === 0) return 'none';
  return (
    <details>
      <summary>{tasks.length}</summary>
      <ul>
        {tasks.map(({ id, title }) => (
          <li key={id}>
            <a href={taskLink(id)}>{title}</a>
          </li>
        ))}
      </ul>
    </details>
  );
}

export function Comparison({ index: { runs, tasks, pairs } }: { index: Index }): VNode {
  const rows = pairs.map(({ first, second, difference }) => {
    const where = (sign: number): Row[] =>
      tasks.filter((task) => Math.sign(lead(task, first, second) ?? Number.NaN) === sign);
    const wins = [1, -1].map((sign) => <TaskList key={sign} tasks={where(sign)} />);
    const gap = difference ? describeDifference(difference) : '–';
    return [runs[first]?.name, runs[second]?.name, ...wins, where(0).length, gap];
  });
  const differences = unique(runs.flatMap(({ report }) => Object.keys(report.settings)))
    .map((key) => [key, ...runs.map(({ report }) => plain(report.settings[key]))])
    .filter(([, ...values]) => unique(values).length > 1);
  return (
    <>
      <Card title="Head to head" note="Tasks that both runs graded, by which resolved more of its attempts.">
        <Table
          head={['First', 'Second', 'First wins', 'Second wins', 'Ties', 'Second less first']}
          rows={rows}
        />
      </Card>
      {differences.length > 0 && (
        <Card title="Settings that differ">
          <Table head={['Setting', ...runs.map(({ name }) => name)]} rows={differences} />
        </Card>
      )}
    </>
  );
}
