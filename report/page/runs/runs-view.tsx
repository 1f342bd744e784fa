import type { VNode } from 'preact';
import { unique } from '../../../base/collections.js';
import type { Interval } from '../../../evaluation/run/report.js';
import { spendingNotes, spendingTable } from '../../../evaluation/score/figures.js';
import type { Index, RunSummary } from '../../data.js';
import { count, percent, showReward } from '../shared/format.js';
import { Bars, Card, Table } from '../shared/widgets.js';
import { Comparison } from './comparison.js';
import { Doubts } from './doubts.js';

type Runs = readonly RunSummary[];

function rate(share: number | null, interval: Interval | null): VNode {
  return (
    <span class="word">
      <strong>{percent(share)}</strong>{' '}
      {interval && <span class="note">{interval.map(percent).join('–')}</span>}
    </span>
  );
}

/** Not a chart, whose labels cannot wrap. */
function Intervals({ runs }: { runs: Runs }): VNode {
  const at = (share: number): string => `${100 * share}%`;
  return (
    <div class="intervals">
      {runs.map(
        ({ name, report: { resolved_rate: rate, resolved_interval: ends } }) =>
          rate !== null &&
          ends && (
            <div key={name}>
              <span>{name}</span>
              <span class="scale">
                <span class="range" style={{ left: at(ends[0]), right: at(1 - ends[1]) }} />
                <span class="point" style={{ left: at(rate) }} />
              </span>
            </div>
          ),
      )}
      <div class="note">
        <span>Resolved</span>
        <span class="ticks">
          {[0, 0.5, 1].map((share) => (
            <span key={share}>{percent(share)}</span>
          ))}
        </span>
      </div>
    </div>
  );
}

function Breakdown({ runs }: { runs: Runs }): VNode | null {
  const rows = (['level', 'stratum', 'repository'] as const).flatMap((by) => {
    const groups = unique(runs.flatMap(({ report }) => Object.keys(report.by[by]))).sort();
    return (groups.length > 1 ? groups : []).map((group) => [
      by === 'repository' ? group : `${by} ${group}`,
      ...runs.map(({ report }) => {
        const scores = report.by[by][group];
        return (
          scores && (
            <>
              {percent(scores.resolved_rate)} <span class="note">of {scores.tasks}</span>
            </>
          )
        );
      }),
    ]);
  });
  if (rows.length === 0) return null;
  return (
    <Card title="Resolved, by kind of task">
      <Table head={['Tasks', ...runs.map(({ name }) => name)]} rows={rows} />
    </Card>
  );
}

function Spending({ runs }: { runs: Runs }): VNode | null {
  const { head, rows } = spendingTable(runs);
  if (rows.length === 0) return null;
  return (
    <Card title="Cost" note={spendingNotes(runs).join(' ')}>
      <Table head={head} rows={rows} />
    </Card>
  );
}

function Outcomes({ run, tasks }: { run: RunSummary; tasks: Index['tasks'] }): VNode {
  const { name, report, kinds, warnings } = run;
  const statuses = Object.entries(report.statuses).flatMap(([label, count]) =>
    count > 0 ? [{ label, count }] : [],
  );
  return (
    <Card title={name}>
      {warnings.map((warning) => (
        <p key={warning} class="warning">
          {warning}
        </p>
      ))}
      <h3>Attempts by status</h3>
      <Bars bars={statuses} />
      {report.claims.made > 0 && (
        <p class="note">
          The tests deny {report.claims.denied} of {count(report.claims.made, 'claim')} to have finished.
        </p>
      )}
      {kinds.length > 0 && <h3>Attempts with each kind of failure</h3>}
      <Bars bars={kinds} />
      <Doubts run={run} tasks={tasks} />
    </Card>
  );
}

export function RunsView({ index }: { index: Index }): VNode {
  const { runs } = index;
  const rows = runs.map(({ name, report, reward }) => [
    ...[name, report.tasks, report.attempts],
    rate(report.resolved_rate, report.resolved_interval),
    rate(report.pass_rate, report.pass_interval),
    showReward(reward),
    report.pass_at_k
      .map(({ k, rate, tasks }) => `${percent(rate)} at ${k} (${count(tasks, 'task')})`)
      .join(', ') || '–',
  ]);
  return (
    <main class="sheet">
      <Card title="Scores" note="Means over each run's own tasks, with 95% confidence intervals.">
        <Table
          head={['Run', 'Tasks', 'Attempts', 'Resolved', 'Hidden tests passed', 'Reward', 'pass@k']}
          rows={rows}
        />
        <Intervals runs={runs} />
      </Card>
      <Spending runs={runs} />
      {runs.length > 1 && <Comparison index={index} />}
      <div class="cards">
        {runs.map((run) => (
          <Outcomes key={run.name} run={run} tasks={index.tasks} />
        ))}
      </div>
      <Breakdown runs={runs} />
    </main>
  );
}
