import type { VNode } from 'preact';
import { median } from 'simple-statistics';
import type { Index, Refusals, Row } from '../../data.js';
import { count, number, percent } from '../shared/format.js';
import { Bar, Bars, Card, Figures, Table } from '../shared/widgets.js';
import { Plots } from './plots.js';

function Reasons({ refusals }: { refusals: readonly Refusals[] }): VNode {
  return (
    <Card title="Why candidates were refused" note="Open a reason to see its largest candidates.">
      {refusals.map(({ reason, count, examples }) => (
        <details key={reason} class="refusal">
          <summary>
            <Bar label={reason} count={count} most={refusals[0]?.count ?? 0} />
          </summary>
          <ul>
            {examples.map(({ repository, feature, detail }, index) => (
              <li key={index}>
                <code>{feature}</code> in {repository}
                {detail && `: ${detail}`}
              </li>
            ))}
          </ul>
        </details>
      ))}
    </Card>
  );
}

export function Overview({ index }: { index: Index }): VNode {
  const { tasks, total, repositories, refusals, orphans } = index;
  const whole = (value: number): string => number(Math.round(value));
  const medianOf = (read: (task: Row) => number | null, show = whole): string | null => {
    const values = tasks.flatMap((task) => read(task) ?? []);
    return values.length === 0 ? null : show(median(values));
  };
  const figures = {
    Tasks: number(tasks.length),
    Repositories: number(new Set(tasks.map(({ repo }) => repo.name)).size),
    'Median lines': medianOf(({ size }) => size.lines),
    'Median hidden tests': medianOf(({ tests }) => tests.fail_to_pass),
    'Median strength': medianOf(({ strength }) => strength, percent),
    Flagged: number(tasks.filter(({ flags }) => flags.length > 0).length),
  };
  const orphanRows = [
    ...orphans.decisions.map(({ entry, decision, why }) => [entry, decision, why]),
    ...orphans.repositories.map((name) => [name, 'quarantine', null]),
  ];
  return (
    <main class="sheet">
      {tasks.length < total && (
        <p class="warning">
          This report has {number(tasks.length)} of the dataset's {count(total, 'task')}. The funnel and the
          table of repositories count them all.
        </p>
      )}
      <Figures figures={figures} />
      <div class="cards">
        <Card title="From candidates to tasks" note="A candidate becomes a task when it passes every gate.">
          <div class="funnel">
            <Bars bars={index.funnel} />
          </div>
        </Card>
        {refusals.length > 0 && <Reasons refusals={refusals} />}
      </div>
      <Plots tasks={tasks} />
      <Card title="Repositories">
        <Table
          head={['Repository', 'Commit', 'Licence', 'Candidates', 'Tasks']}
          rows={repositories.map(({ name, commit, license, candidates, tasks }) => [
            ...[name, <code key="commit">{commit.slice(0, 8)}</code>, license ?? 'unknown'],
            ...[candidates, tasks],
          ])}
        />
      </Card>
      {orphanRows.length > 0 && (
        <Card title="Decisions about what is gone" note="They stay in curation.yaml until they are reset.">
          <Table head={['Entry', 'Decision', 'Why']} rows={orphanRows} />
        </Card>
      )}
    </main>
  );
}
