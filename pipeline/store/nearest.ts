import { z } from 'zod';
import { compareText } from '../../base/collections.js';
import type { CandidateRecord } from '../../dataset/schema/repository.js';
import { GATE_NAMES } from '../../dataset/schema/task.js';
import type { RefusalReason } from '../select/refusal.js';

/** The checks that a candidate meets, from the last to the first. */
const FURTHEST_FIRST: readonly string[] = [
  ...GATE_NAMES.toReversed(),
  'invalid-cut',
  'not-movable',
] satisfies RefusalReason[];

const SHOWN = 3;

const flagsSchema = z.array(z.string()).catch([]);

export interface NearMiss extends CandidateRecord {
  /** The arguments of `extract` with which it would be verified. None, if no option helps. */
  flags: string[];
}

/** The refused candidates that got furthest: through most gates, or else kept from them only by an option. */
export function findNearest(candidates: readonly CandidateRecord[]): NearMiss[] {
  const distance = ({ reason, flags }: NearMiss): number => {
    const place = FURTHEST_FIRST.indexOf(reason ?? '');
    if (place >= 0) return place;
    return flags.length > 0 ? FURTHEST_FIRST.length + flags.length : Number.MAX_SAFE_INTEGER;
  };
  const refused = candidates
    .filter(({ verdict }) => verdict === 'refused')
    .map((record) => ({ ...record, flags: flagsSchema.parse(record.admitted_by) }));
  // Level 2 tries the same features again.
  const atFirstLevel = new Set(refused.flatMap(({ level, feature }) => (level === 1 ? feature : [])));
  const ranked = refused
    .filter(({ level, feature }) => level === 1 || !atFirstLevel.has(feature))
    .sort(
      (a, b) =>
        distance(a) - distance(b) || (b.lines ?? 0) - (a.lines ?? 0) || compareText(a.feature, b.feature),
    );
  const nearest = ranked.slice(0, SHOWN);
  const helpable = ranked.find(({ flags }) => flags.length > 0);
  return helpable && !nearest.includes(helpable) ? [...nearest, helpable] : nearest;
}
