import type { AttemptDiagnosis, Result } from '../../evaluation/run/result.js';
import { columns, count, section } from '../terminal/layout.js';

const SHOWN = 5;

const SOURCES = { told: 'was told', asked: 'asked for', 'never-had': 'never had' } as const;

/** Why an attempt failed, and what it looks like. */
export function describeAttempt(result: Result): string {
  const { instance_id, n_attempt, status, reason, ignored_files, diagnosis } = result;
  const lists = {
    Reason: reason && !(status === 'unresolved' && diagnosis) ? [reason] : [],
    Suspicious: result.suspicious ?? [],
    Excused: result.excused ?? [],
    Ignored: ignored_files,
    ...(diagnosis && diagnosisLists(diagnosis)),
  };
  const rows = Object.entries(lists).flatMap(([label, lines]) => labelled(label, lines));
  return section(`${instance_id}, attempt ${n_attempt}: ${status}`, columns(rows));
}

function diagnosisLists(diagnosis: AttemptDiagnosis): Record<string, string[]> {
  const { failures, interface: names, parts, facts, outside_files, size, checks } = diagnosis;
  return {
    Failed: failures.map(
      ({ kind, test, tests, message }) =>
        `${kind}: ${test}${tests > 1 ? ` and ${tests - 1} more` : ''}: ${message}`,
    ),
    Missing: names.missing.map(({ file, name }) => `${name} in ${file}`),
    Differs: names.different.map(({ name, expected, found }) => `${name}${found}, not ${expected}`),
    Parts: parts.map(({ name, passed, total }) => `${name}: ${passed} of ${total} pass`),
    Facts: facts.map(({ source, text }) => `${SOURCES[source]}: ${gist(text)}`),
    Outside: outside_files,
    Size: [...describeSize('this', size.prediction), ...describeSize('reference', size.reference)],
    Checks: checks.map(({ status, command }) => `${status}: ${command}`),
  };
}

function describeSize(whose: string, size: AttemptDiagnosis['size']['reference']): string[] {
  if (!size) return [];
  const code = `${count(size.code_lines, 'line')} of code in ${count(size.files, 'file')}`;
  return [`${whose}: ${code}, complexity ${size.complexity}`];
}

/** A fact's first line of content, past any code fence and decorators. */
function gist(text: string): string {
  return text.split('\n').find((line) => !/^\s*(```|@|$)/.test(line)) ?? '';
}

function labelled(label: string, lines: readonly string[]): string[][] {
  const more = lines.length > SHOWN ? [`and ${lines.length - SHOWN} more`] : [];
  return [...lines.slice(0, SHOWN), ...more].map((line, index) => [index === 0 ? label : '', line]);
}
