import { groupBy, sum } from '../../../base/collections.js';
import type { Commit, History } from '../../history/history.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { namedHelpers } from '../evidence/helper-names.js';
import type { Draft } from './draft.js';
import { isImperative, uncapitalised } from './grammar.js';
import { purposeFact } from './request.js';

/** A commit speaks of the feature if it wrote this share of it, and this share of what it wrote is the feature. */
const SHARE = 1 / 2;
const MAX_COMMITS = 2;
/** With fewer words than these that the statement lacks, or under half of its own, a subject only repeats it. */
const NEW_WORDS = 2;
const LABEL = /^(\[[^\]]*\]|[\w-]+(\([^)]*\))?!?:) */;
const REFERENCE = /[ ,;.-]*[([]?\b((fix(e[sd])?|close[sd]?|refs?|see|for)\b:? *)?(gh-|#)\d+.*| *[([]#\d+.*/i;
/** Housekeeping says nothing of an aim, and a hash, a link or a person would help to find the solution. */
const UNFIT =
  /\b(refactor\w*|renam\w+|mov(e|ed|ing)|reformat\w*|lint\w*|clean ?up|typ(ing|es?|o)|initial|first|merge|revert|wip|bump|release|version|tests?|docs?|fix\w*|[0-9a-f]{7,})\b|[#@<]|:\/\/|\d{3}/i;

/** Why it is wanted, from the commits that brought most of it. */
export function aimFacts(evidence: FeatureEvidence, told: string): Draft[] {
  const { history, candidate, graph } = evidence;
  if (!history) return [];
  const lines = history.commitsOf(candidate.outermost);
  const known = new Set(graph.keywords(told));
  function isNews(aim: string): boolean {
    const words = graph.keywords(aim).slice(1);
    return words.filter((word) => !known.has(word)).length >= Math.max(NEW_WORDS, words.length / 2);
  }
  const aims = [...groupBy(lines, ({ commit }) => commit).values()]
    .filter((own) => own.length >= SHARE * Math.max(lines.length, sizeOf(history, own[0])))
    .flatMap(([{ subject }]) => aimOf(subject) ?? [])
    .filter(isNews)
    .filter((aim) => namedHelpers(evidence, aim).length === 0)
    .slice(0, MAX_COMMITS);
  if (aims.length === 0) return [];
  const text = `The aim is to ${aims.join(', and to ')}.`;
  return [purposeFact(evidence, text)];
}

/** A commit's subject as what follows "The aim is to", if it can be. */
export function aimOf(subject: string): string | undefined {
  const plain = subject
    .replace(LABEL, '')
    .replace(REFERENCE, '')
    .replace(/[.\s]+$/, '');
  const [first = '', ...rest] = uncapitalised(plain).split(' ');
  const verb = [first, first.replace(/(ed|s|ing)$/, ''), first.replace(/(ed|ing)$/, 'e')].find(
    (word) => isImperative(word) || /^(implement|introduce|let|offer)$/.test(word),
  );
  return verb && rest.length > 1 && !UNFIT.test(plain) ? [verb, ...rest].join(' ') : undefined;
}

function sizeOf({ records }: History, { commit }: Commit): number {
  const ranges = Object.values(records.find((record) => record.commit === commit)?.lines ?? {}).flat();
  return sum(ranges.map(([first, last]) => last - first + 1));
}
