import type { Fact } from '../../dataset/schema/fact.js';
import type { Vocabulary } from '../../extractors/seam/conventions.js';
import { namesItsSubject } from './mentions.js';

/** Markdown that must start a line: a fence, a list, a table or a prompt. */
const BLOCK = /^(```|~~~|[-*+] |\d+\. |[>|#\s])/;

/** A fact word for word. It lacks its statement's heading here, so its subject is put first unless it names it. */
export function quote(fact: Fact, vocabulary: Vocabulary): string {
  if (namesItsSubject(fact, vocabulary)) return fact.text;
  const subject = fact.symbols.map((symbol) => `\`${symbol}\``).join(', ');
  return `${subject}:${BLOCK.test(fact.text) ? '\n\n' : ' '}${fact.text}`;
}
