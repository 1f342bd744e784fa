import type { AttemptDiagnosis, Result } from '../../evaluation/run/result.js';
import { columns, count, section } from '../terminal/layout.js';

const SHOWN = 5;

const SOURCES = { told: 'was told', asked: 'asked for', 'never-had': 'never had' } as const;

/** Why an attempt failed, and what it looks like. */
export function describeAttempt(result: Result): string {
  const { instance_id, n_attempt, status, reason, ignored_files, diagnosis } = result;
  const rows = [
    ...labelled('Reason', reason && !(status === 'unresolved' && diagnosis) ? [reason] : []),
    ...labelled('Ignored', ignored_files),
    ...(diagnosis ? diagnosisRows(diagnosis) : []),
  ];
  return section(`${instance_id}, attempt ${n_attempt}: ${status}`, columns(rows));
}

function diagnosisRows({
  failures,
  interface: names,
  parts,
  facts,
  outside_files,
  size,
  checks,
}: AttemptDiagnosis): string[][] {
  const sized = (whose: string, growth: AttemptDiagnosis['size']['reference']): string[] =>
    growth
      ? [
          `${whose}: ${count(growth.code_lines, 'line')} of code in ${count(growth.files, 'file')}, complexity ${growth.complexity}`,
        ]
      : [];
  return [
    ...labelled(
      'Failed',
      failures.map(
        ({ kind, test, tests, message }) =>
          `${kind}: ${test}${tests > 1 ? ` and ${tests - 1} more` : ''}: ${message}`,
      ),
    ),
    ...labelled(
      'Missing',
      names.missing.map(({ file, name }) => `${name} in ${file}`),
    ),
    ...labelled(
      'Differs',
      names.different.map(({ name, expected, found }) => `${name}${found}, not ${expected}`),
    ),
    ...labelled(
      'Parts',
      parts.map(({ name, passed, total }) => `${name}: ${passed} of ${total} pass`),
    ),
    ...labelled(
      'Facts',
      facts.map(({ source, text }) => `${SOURCES[source]}: ${gist(text)}`),
    ),
    ...labelled('Outside', outside_files),
    ...labelled('Size', [...sized('this', size.prediction), ...sized('reference', size.reference)]),
    ...labelled(
      'Checks',
      checks.map(({ status, command }) => `${status}: ${command}`),
    ),
  ];
}

/** A fact's first line of content, past any code fence and decorators. */
function gist(text: string): string {
  return text.split('\n').find((line) => !/^\s*(```|@|$)/.test(line)) ?? '';
}

function labelled(label: string, lines: readonly string[]): string[][] {
  const more = lines.length > SHOWN ? [`and ${lines.length - SHOWN} more`] : [];
  return [...lines.slice(0, SHOWN), ...more].map((line, index) => [index === 0 ? label : '', line]);
}
