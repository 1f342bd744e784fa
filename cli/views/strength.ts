import type { Difficulty, Strength, Task } from '../../dataset/schema/task.js';
import { columns, count, section } from '../terminal/layout.js';
import type { Paragraph } from '../terminal/print.js';

function figures({ mutants, killed, score, line_coverage, partial }: Strength): string {
  const unmissed = partial?.survivors ?? [];
  return columns([
    ['Score', `${score.toFixed(2)}: ${killed} of ${count(mutants, 'mutant')} killed`],
    ['Lines covered', `${Math.round(100 * line_coverage)}%`],
    ...(unmissed.length > 0 ? [['Passes without', unmissed.join(', ')]] : []),
  ]);
}

/** The changed lines of each, without the diff's headers and context. */
function survivors({ survivors }: Strength): string {
  const changes = survivors.map(({ file, line, kind, diff }) => {
    const changed = diff.slice(diff.indexOf('\n@@')).match(/^[-+].*/gm) ?? [];
    return section(`${file}:${line} (${kind})`, changed.join('\n'));
  });
  return changes.join('\n');
}

function constraints({ stratum, edges, graph }: Difficulty): string {
  const dependencies = graph?.edges.map(([from, to]) => `${from} uses ${to}`) ?? [];
  return [`${stratum}, with ${count(edges, 'edge')}`, ...dependencies].join('\n');
}

export function describeStrength({ strength, difficulty }: Task): Paragraph[] {
  return [
    section('Strength', strength ? figures(strength) : ''),
    section('Surviving mutants', strength ? survivors(strength) : ''),
    section('Difficulty', difficulty ? constraints(difficulty) : ''),
  ];
}
