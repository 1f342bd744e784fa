import { largestGroup, unique } from '../../../base/collections.js';
import { codeSpan } from '../../../base/markdown.js';
import type { Example } from '../../../extractors/seam/observation.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import type { Draft } from './draft.js';
import { summariesOf } from './opening.js';
import { headlineOf } from './request.js';

/** A call with an option that switches something on or names a mode. */
const SWITCH = /([\w.]+)\((?:[^()]|\([^()]*\))*?, (\w+=(?:True|'[\w-]+'))/g;
const MOST = 2 / 3;

/** For a feature with no summary, which callers never name: the call and the option that most examples reach it by. */
export function accessFacts(evidence: FeatureEvidence, examples: readonly Example[]): Draft[] {
  const headline = headlineOf(evidence);
  const sessions = examples.map(({ setUp, transcript }) => [...setUp, transcript].join('\n'));
  const isNamed = headline.some(({ ownName }) => sessions.some((session) => session.includes(ownName)));
  if (isNamed || summariesOf(evidence).size > 0) return [];
  const switches = sessions.flatMap((session) =>
    unique([...session.matchAll(SWITCH)].map(([, callee, option]) => `${callee}(..., ${option})`)),
  );
  const [call, uses = []] = largestGroup(switches, (each) => each) ?? [];
  if (!call || uses.length < Math.max(2, MOST * sessions.length)) return [];
  const text = `Users reach it through ${codeSpan(call)}.`;
  const symbols = headline.map(({ name }) => name);
  return [{ kind: 'purpose', text, level: 'fuzzy-1', section: 'request', symbols, tests: [] }];
}
