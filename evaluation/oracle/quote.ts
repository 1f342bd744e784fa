import type { Fact } from '../../dataset/schema/fact.js';
import { namesItsSubject } from './mentions.js';

/** A fence, a list, a table or a prompt is one only at the start of a line. */
const BLOCK = /^(```|~~~|[-*+] |\d+\. |[>|#\s])/;

/** A fact word for word. Outside its statement it has no heading, so it may need to be told whose it is. */
export function quote(fact: Fact): string {
  if (namesItsSubject(fact)) return fact.text;
  const subject = fact.symbols.map((symbol) => `\`${symbol}\``).join(', ');
  return `${subject}:${BLOCK.test(fact.text) ? '\n\n' : ' '}${fact.text}`;
}
