import { dot, type PlotOptions, ruleY } from '@observablehq/plot';
import type { VNode } from 'preact';
import { unique } from '../../../base/collections.js';
import type { Interval } from '../../../evaluation/run/report.js';
import type { Index, RunSummary } from '../../data.js';
import { Chart } from '../shared/chart.js';
import { percent } from '../shared/format.js';
import { Bars, Card, Table } from '../shared/widgets.js';
import { Comparison } from './comparison.js';

type Runs = readonly RunSummary[];

function rate(share: number | null, interval: Interval | null): VNode {
  return (
    <span class="word">
      <strong>{percent(share)}</strong>{' '}
      {interval && <span class="note">{interval.map(percent).join('–')}</span>}
    </span>
  );
}

function intervals(runs: Runs): PlotOptions {
  const points = runs.flatMap(({ name, report: { resolved_rate, resolved_interval } }) =>
    resolved_interval
      ? [{ name, rate: resolved_rate, low: resolved_interval[0], high: resolved_interval[1] }]
      : [],
  );
  return {
    height: 50 + 28 * runs.length,
    marginLeft: Math.min(180, 16 + 7 * Math.max(...runs.map(({ name }) => name.length))),
    marginBottom: 38,
    x: { domain: [0, 1], grid: true, ticks: [0, 0.5, 1], tickFormat: percent, label: 'Resolved' },
    y: { type: 'point', domain: runs.map(({ name }) => name), label: null, tickSize: 0 },
    marks: [
      ruleY(points, { y: 'name', x1: 'low', x2: 'high', stroke: 'var(--accent)', strokeWidth: 2 }),
      dot(points, { y: 'name', x: 'rate', fill: 'var(--accent)', r: 5 }),
    ],
  };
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

function Outcomes({ run: { name, report, kinds, warnings } }: { run: RunSummary }): VNode {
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
      {kinds.length > 0 && <h3>Attempts with each kind of failure</h3>}
      <Bars bars={kinds} />
    </Card>
  );
}

export function RunsView({ index }: { index: Index }): VNode {
  const { runs } = index;
  const rows = runs.map(({ name, report }) => [
    ...[name, report.tasks, report.attempts],
    rate(report.resolved_rate, report.resolved_interval),
    rate(report.pass_rate, report.pass_interval),
    report.pass_at_k.map(({ k, rate }) => `${percent(rate)} at ${k}`).join(', ') || '–',
  ]);
  return (
    <main class="sheet">
      <Card title="Scores" note="Means over each run's own tasks, with 95% confidence intervals.">
        <Table head={['Run', 'Tasks', 'Attempts', 'Resolved', 'Hidden tests passed', 'pass@k']} rows={rows} />
        <Chart options={intervals(runs)} />
      </Card>
      {runs.length > 1 && <Comparison index={index} />}
      <div class="cards">
        {runs.map((run) => (
          <Outcomes key={run.name} run={run} />
        ))}
      </div>
      <Breakdown runs={runs} />
    </main>
  );
}
