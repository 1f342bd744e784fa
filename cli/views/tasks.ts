import { groupBy } from '../../base/collections.js';
import { decisionStatus } from '../../dataset/read/query.js';
import type { Standing } from '../../dataset/read/summary.js';
import { explainFlag } from '../../dataset/schema/flags.js';
import type { Removed, Task } from '../../dataset/schema/task.js';
import { functionOfTest } from '../../dataset/schema/test-id.js';
import { describeWriter } from '../../dataset/schema/writer.js';
import { describeWritten } from '../../dataset/schema/written.js';
import { columns, count, section, table } from '../terminal/layout.js';
import type { Paragraph } from '../terminal/print.js';
import { describeCalibration } from './calibration.js';
import { describeStrength } from './strength.js';

export function gateTable(gates: Task['gates']): string {
  return columns(Object.entries(gates).map(([name, { status, summary }]) => [name, status, summary ?? null]));
}

function overview(task: Task, { decision, superseded_by }: Standing): string {
  const { id, repo, level, size, fail_to_pass, pass_to_pass, flags, statement_by, written, variant } = task;
  return columns([
    ['Id', id],
    ['Repository', `${repo.name} at ${repo.commit.slice(0, 8)}, licence ${repo.license ?? 'unknown'}`],
    ['Level', String(level)],
    ['Size', `${count(size.lines, 'line')} (${size.code_lines} of code) in ${count(size.files, 'file')}`],
    ['Tests', `${fail_to_pass.length} fail-to-pass, ${pass_to_pass.length} pass-to-pass`],
    ...(task.level === 1 && task.unlisted_tests !== undefined ? [['Guarded by', describeGuard(task)]] : []),
    ...(written ? [['Written', describeWritten(written)]] : []),
    ['Statement', describeWriter(statement_by)],
    ...(variant ? [['Variant of', `${variant.of}, with seed ${variant.seed}`]] : []),
    ...(superseded_by ? [['Superseded by', superseded_by]] : []),
    ...(decision
      ? [['Decision', [decisionStatus({ decision }), decision.why].filter(Boolean).join(': ')]]
      : []),
    ...flags.map((flag, index) => [
      index === 0 ? 'Flags' : '',
      [flag, explainFlag(flag)].filter(Boolean).join(': '),
    ]),
  ]);
}

function describeGuard({ pass_to_pass, hidden_pass_to_pass, unlisted_tests = 0 }: Task): string {
  const listed = pass_to_pass.length - hidden_pass_to_pass.length;
  const all = count(listed + unlisted_tests, 'stable test');
  if (unlisted_tests === 0) return `the workspace's ${all}`;
  const share = Number(((100 * listed) / (listed + unlisted_tests)).toPrecision(2));
  return `${listed.toLocaleString('en')} of the workspace's ${all} (${share}%): the nearest, and a sample`;
}

function role({ kind, interface: required, stub }: Removed): string {
  return [kind, ...(required ? ['interface'] : []), ...(stub ? ['stub left'] : [])].join(', ');
}

function removals({ removed }: Task): string {
  const row = (definition: Removed): string[] => [definition.name, role(definition), definition.reason];
  const byFile = [...groupBy(removed, ({ file }) => file)];
  return byFile.map(([file, definitions]) => section(file, columns(definitions.map(row)))).join('\n');
}

/** Test functions, each with its number of cases: parameters can run into thousands. */
function testFunctions(tests: readonly string[]): string {
  const functions = [...groupBy(tests, functionOfTest)];
  return functions.map(([name, { length }]) => (length > 1 ? `${name} (${length} cases)` : name)).join('\n');
}

export function describeTask(task: Task, standing: Standing): Paragraph[] {
  const twists = task.variant?.twists.map(({ kind, from, to }) => [kind, from, to]) ?? [];
  return [
    section(task.title, overview(task, standing)),
    section('Twists', table(['Kind', 'Original', 'Here'], twists)),
    section('Removed, and why', removals(task)),
    section('Fail-to-pass tests', testFunctions(task.fail_to_pass)),
    section('Excluded tests', columns(task.excluded.map(({ test, reason }) => [test, reason]))),
    section('Gates', gateTable(task.gates)),
    ...describeStrength(task),
    ...describeCalibration(standing.calibration),
    section('Contains', task.parts.join('\n')),
    section('Overlaps', task.overlaps.join('\n')),
  ];
}
