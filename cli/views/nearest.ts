import { join as joinWords } from 'shlex';
import type { CandidateRecord } from '../../dataset/schema/repository.js';
import { findNearest, type NearMiss } from '../../pipeline/store/nearest.js';
import { count, section } from '../terminal/layout.js';
import { oneLine } from '../terminal/printable.js';

/** For a repository that gave no task: the candidates that came closest to being one. */
export function describeNearest(repo: string, candidates: readonly CandidateRecord[]): string {
  const nearest = findNearest(candidates).map(describe).join('\n');
  if (nearest) return section(`${repo}: no candidate became a task. These came nearest:`, nearest);
  return `${repo}: there was no candidate, because no stable test is about a function or class that can be taken out.`;
}

function describe({ feature, lines, tests, reason, detail, flags }: NearMiss): string {
  const size = `${count(lines ?? 0, 'line')}, ${count(tests ?? 0, 'test')}`;
  const advice = flags.length > 0 ? [`To try it, add ${joinWords(flags)}`] : [];
  const body = [`${reason}: ${detail}`, ...advice].map(oneLine).join('\n');
  return section(oneLine(`${feature} (${size})`), body);
}
