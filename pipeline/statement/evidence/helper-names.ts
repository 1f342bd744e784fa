import { unique } from '../../../base/collections.js';
import type { FeatureEvidence } from './evidence.js';

/** The helpers that some text names. An everyday word, such as `parse`, counts only as code. */
export function namedHelpers(
  { candidate, required }: Pick<FeatureEvidence, 'candidate' | 'required'>,
  text: string,
): string[] {
  const wordsOf = (part: string): string[] => part.match(/[\p{L}\d_]+/gu) ?? [];
  const inCode = (text.match(/`[^`]+`/g) ?? [])
    .map((code) => code.replace(/'[^'\n]*'|"[^"\n]*"/g, ''))
    .flatMap(wordsOf);
  const words = new Set([...inCode, ...wordsOf(text).filter((word) => /_|.\p{Lu}/u.test(word))]);
  const taken = new Set([...required].map(({ ownName }) => ownName));
  const names = [...candidate.removed].map(({ ownName }) => ownName);
  return unique(names.filter((name) => words.has(name) && !taken.has(name)));
}

const TYPE_VARIABLE = /^_*([A-Z]{1,2}(_co|_contra)?)$/;

/** Puts `...` in place of each private helper that a declaration names, and drops a decorator that is one. A type variable keeps its letters. */
export function withoutHelpers({ candidate, required }: FeatureEvidence, code: string): string {
  const taken = new Set([...required].map(({ ownName }) => ownName));
  const names = [...candidate.removed].flatMap(({ ownName, visibility }) =>
    visibility === 'private' && !taken.has(ownName) && /^\w+$/.test(ownName) ? ownName : [],
  );
  if (names.length === 0) return code;
  const helper = `(?<![\\w'"])(\\w+\\.)*(${names.join('|')})\\b`;
  return code
    .replace(new RegExp(`^ *@${helper}(\\(.*\\))?\\n`, 'gm'), '')
    .replace(new RegExp(`${helper}(\\([^()]*\\))?`, 'g'), (name) => TYPE_VARIABLE.exec(name)?.[1] ?? '...');
}
