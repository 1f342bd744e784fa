import type { Fact } from '../../dataset/schema/fact.js';
import { quote } from './quote.js';

const EXCEPTION = /\b[A-Z]\w*(?:Error|Exception|Warning)\b/g;
const VALUE = /\b(?:returns?|defaults? (?:is|to|be)) `?(None|True|False|-?\d+(?:\.\d+)?)\b/g;

/** An exception or a result that a question proposes, when the facts have none of those that it proposes. */
export function unsupportedAssumption(question: string, facts: readonly Fact[]): string | undefined {
  const proposed = [...question.matchAll(EXCEPTION), ...question.matchAll(VALUE)].map(
    ([whole, value]) => value ?? whole,
  );
  const isSupported = proposed.some((each) => facts.some((fact) => quote(fact).includes(each)));
  return isSupported ? undefined : proposed[0];
}
