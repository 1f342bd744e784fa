import type { Orphans } from '../../dataset/curation/decisions.js';
import type { SplitsResult } from '../../dataset/splits/splits.js';
import { count, section, table } from '../terminal/layout.js';
import type { Paragraph } from '../terminal/print.js';

const SHOWN_CHANGES = 10;

type Split = SplitsResult['splits'][number];

function changes({ name, ids, added, removed }: Split): string {
  // A split that was just made has nothing to be compared with.
  if (added.length === ids.length && removed.length === 0) return '';
  const lines = (sign: string, members: readonly string[]): string[] => [
    ...members.slice(0, SHOWN_CHANGES).map((id) => `${sign} ${id}`),
    ...(members.length > SHOWN_CHANGES ? [`${sign} ${members.length - SHOWN_CHANGES} more`] : []),
  ];
  return section(`Changes to ${name}:`, [...lines('+', added), ...lines('-', removed)].join('\n'));
}

function shortfalls({ name, ids, repeats }: Split, { settings }: SplitsResult): string[] {
  const isShort = (name === 'lite' || name === 'fast') && ids.length < settings[name];
  return [
    isShort &&
      `Too few tasks for ${name}: it has ${ids.length} of ${settings[name]}. It leaves out rejected tasks, and flagged ones until you accept them. It holds each feature once.`,
    repeats > 0 &&
      `Too few separate tasks for ${name}: it has ${count(repeats, 'task')} sharing removed lines with another.`,
    name === 'hard' &&
      ids.length === 0 &&
      'No task is known to be hard. "featcarve calibrate" records graded runs.',
    name === 'test' && ids.length === 0 && 'Too few repositories to hold one out: test is empty.',
  ].filter((note) => note !== false);
}

export function splitTable({ splits }: SplitsResult): string {
  const rows = splits.map(({ name, ids, added, removed }) => [
    name,
    ids.length,
    added.length,
    removed.length,
  ]);
  return table(['Split', 'Tasks', 'Added', 'Removed'], rows);
}

export function describeOrphans({ decisions, repositories }: Orphans): string {
  const lines = [
    ...decisions.map(({ entry, decision }) => `${entry} (${decision}ed)`),
    ...repositories.map((name) => `${name} (quarantine)`),
  ];
  const heading = 'curation.yaml names these, which are not in the dataset. The entries are kept:';
  return section(heading, lines.join('\n'));
}

export function describeKeptHard({ kept_hard }: SplitsResult): Paragraph {
  return (
    kept_hard && 'splits/hard.txt was not written by featcarve, and is kept. Rename it to have hard drawn.'
  );
}

export function describeSplits(result: SplitsResult): Paragraph[] {
  const { splits, deleted, orphans } = result;
  return [
    splitTable(result),
    ...splits.map(changes),
    splits.flatMap((split) => shortfalls(split, result)).join('\n'),
    deleted.includes('test') && 'Deleted train and test, since there is no --holdout.',
    deleted.includes('hard') && 'Deleted hard, since no task has a recorded attempt.',
    describeKeptHard(result),
    describeOrphans(orphans),
  ];
}
