import { barY, type Markish, type PlotOptions, rectY, ruleY } from '@observablehq/plot';
import type { VNode } from 'preact';
import { STRATA } from '../../../dataset/read/query.js';
import type { Row } from '../../data.js';
import { Chart } from '../shared/chart.js';
import { number, percent } from '../shared/format.js';
import { Card } from '../shared/widgets.js';

const FILL = 'var(--accent)';

/** A plot of how many tasks each bar has. */
function taskPlot(bars: readonly { tasks: number }[], x: PlotOptions['x'], mark: Markish): PlotOptions {
  const ticks = Math.min(4, Math.max(...bars.map(({ tasks }) => tasks)));
  const y = { label: 'Tasks', grid: true, tickFormat: 'd', ticks };
  return { x, y, marginBottom: 38, marks: [mark, ruleY([0])] };
}

/** The last bin also holds its upper edge. */
function histogram(values: readonly number[], edges: readonly number[], x: PlotOptions['x']): PlotOptions {
  const bins = edges.slice(1).map((to, index) => {
    const from = edges[index] ?? 0;
    const isInside = (value: number): boolean => value >= from && (value < to || to === edges.at(-1));
    return { from, to, tasks: values.filter(isInside).length };
  });
  const mark = rectY(bins, { x1: 'from', x2: 'to', y: 'tasks', fill: FILL, insetLeft: 1, insetRight: 1 });
  return taskPlot(bins, x, mark);
}

/** Sizes run from tens of lines to thousands, so the scale doubles. */
function sizes(tasks: readonly Row[]): PlotOptions {
  const lines = tasks.map(({ size }) => Math.max(1, size.lines));
  const least = Math.floor(Math.log2(Math.min(...lines) / 25));
  const most = Math.floor(Math.log2(Math.max(...lines) / 25)) + 1;
  const edges = Array.from({ length: 2 * (most - least) + 1 }, (_, step) => 25 * 2 ** (least + step / 2));
  return histogram(lines, edges, {
    type: 'log',
    label: 'Lines that the solution adds',
    ticks: edges.filter((_, step) => step % 2 === 0),
    tickFormat: (edge: number) => number(Math.round(edge)),
  });
}

function strengths(scores: readonly number[]): PlotOptions {
  const edges = Array.from({ length: 11 }, (_, step) => step / 10);
  return histogram(scores, edges, { label: 'Mutants killed', ticks: 5, tickFormat: percent });
}

function strata(tasks: readonly Row[]): PlotOptions {
  const bars = STRATA.map((name) => ({
    name,
    tasks: tasks.filter(({ stratum }) => stratum === name).length,
  }));
  const x = { label: 'S1 is the most constrained', labelAnchor: 'right', labelArrow: 'none' } as const;
  return taskPlot(bars, x, barY(bars, { x: 'name', y: 'tasks', fill: FILL }));
}

/** A plot of what no task has measured is left out. */
export function Plots({ tasks }: { tasks: readonly Row[] }): VNode {
  const scores = tasks.flatMap(({ strength }) => strength ?? []);
  const plots = {
    Size: tasks.length > 0 && sizes(tasks),
    Strength: scores.length > 0 && strengths(scores),
    Strata: tasks.some(({ stratum }) => stratum) && strata(tasks),
  };
  return (
    <div class="cards">
      {Object.entries(plots).map(
        ([title, options]) =>
          options && (
            <Card key={title} title={title}>
              <Chart options={options} />
            </Card>
          ),
      )}
    </div>
  );
}
