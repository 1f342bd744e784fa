import { compareText, groupBy } from '../../base/collections.js';
import { summarise } from '../../dataset/read/summary.js';
import type { CandidateRecord } from '../../dataset/schema/repository.js';
import type { ExtractResult, RepositoryResult } from '../../execution/options.js';
import type { RunFlags } from '../arguments/flags.js';
import { shortPath } from '../terminal/invocation.js';
import { count, duration, section, table } from '../terminal/layout.js';
import type { Paragraph } from '../terminal/print.js';
import { taskTable } from './listing.js';
import { describeNearest } from './nearest.js';
import { nextSteps } from './next-steps.js';

type Done = Extract<RepositoryResult, { status: 'done' }>;

/** A batch with more tasks prints no table of them; `list` does. */
const MAX_LISTED = 200;

function finished({ repositories }: ExtractResult): Done[] {
  return repositories.filter((repository) => repository.status === 'done');
}

function headline({ repo, commit, tests, seconds, unchanged }: Done, outcome: string): string {
  const leftOut = tests.leftOut > 0 ? `, ${tests.leftOut} left out` : '';
  const time = unchanged ? ', unchanged' : ` in ${duration(seconds)}`;
  return `${repo} at ${commit.slice(0, 8)}: ${outcome}${time} (${count(tests.stable, 'stable test')}${leftOut})`;
}

function countTasks({ tasks }: Done): string {
  const variants = tasks.filter(({ variant }) => variant).length;
  const originals = count(tasks.length - variants, 'verified task');
  return variants > 0 ? `${originals} and ${count(variants, 'variant')}` : originals;
}

function refusalTable(repositories: readonly Done[]): string {
  const refused = repositories
    .flatMap(({ candidates }) => candidates)
    .filter(({ verdict }) => verdict === 'refused' || verdict === 'left-alone');
  const groups = [...groupBy(refused, ({ reason, verdict }) => reason ?? verdict)].sort(
    ([reasonA, a], [reasonB, b]) => b.length - a.length || compareText(reasonA, reasonB),
  );
  const rows = groups.map(([reason, group]) => [reason, group.length, example(group[0])]);
  return table(['Refused as', 'Count', 'For example'], rows);
}

function example({ feature, detail, variant_of }: CandidateRecord): string {
  const name = variant_of ? `a variant of ${feature}` : feature;
  const characters = [...(detail ? `${name}: ${detail}` : name)];
  return characters.length > 90 ? `${characters.slice(0, 89).join('')}…` : characters.join('');
}

function nearestOf(repositories: readonly Done[]): Paragraph[] {
  return repositories.map(({ repo, candidates }) => describeNearest(repo, candidates));
}

export function describeExtraction(result: ExtractResult, flags: RunFlags): Paragraph[] {
  const repositories = finished(result);
  if (result.repositories.length === 0) return ['No repository falls into this shard.'];
  if (repositories.length === 0) return [];
  const tasks = repositories.flatMap((repository) => repository.tasks);
  return [
    tasks.length <= MAX_LISTED &&
      taskTable(tasks.map((task) => summarise({ ...task, strength: null, difficulty: null }, null))),
    refusalTable(repositories),
    repositories.map((done) => headline(done, countTasks(done))).join('\n'),
    ...nearestOf(repositories.filter((done) => done.tasks.length === 0)),
    tasks.length > 0 && `The dataset is in ${shortPath(result.dataset)}.`,
    nextSteps(result.dataset, tasks[0], flags),
  ];
}

export function describeProposals(result: ExtractResult): Paragraph[] {
  const repositories = finished(result);
  if (repositories.length === 0) return [];
  const proposals = repositories.map((done) => {
    const proposed = done.candidates.filter(({ verdict }) => verdict === 'proposed');
    const heading = headline(done, count(proposed.length, 'candidate'));
    const rows = proposed.map((each) => [each.feature, each.lines, each.tests, each.files.join(', ')]);
    return section(heading, table(['Feature', 'Lines', 'Tests', 'Files'], rows)) || heading;
  });
  return [
    ...proposals,
    refusalTable(repositories),
    ...nearestOf(
      repositories.filter(({ candidates }) => !candidates.some(({ verdict }) => verdict === 'proposed')),
    ),
    'Nothing was verified or written. Run it without --dry-run to build the tasks.',
  ];
}
