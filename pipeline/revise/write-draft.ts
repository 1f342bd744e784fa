import { UsageError } from '../../base/errors.js';
import { renderPassages } from '../statement/render.js';
import type { Part } from './passages.js';
import { END, OPENING, readDraft, splitLines } from './read-draft.js';

const HELP = `Edit, add, move or delete any part. Comments such as this one are left out.

A part is a paragraph, a list item or a code block. Its mark names the vaguest
statement that has it, and every fuller one has it too:

  [fuzzy-1]  the request
  [fuzzy-2]  the interface, and what each name is for
  [fuzzy-3]  some of the details
  [full]     all that the hidden tests demand; also a part without a mark

Say what a caller can see, and not how the code does it. Every statement ends
with a section "Done when", which is added for you.`;

/** The full statement with each part's level marked, as `readDraft` reads it. */
export function writeDraft(id: string, title: string, parts: readonly Part[]): string {
  const marked = parts.map((part) => ({ ...part, text: withMark(part) }));
  return `<!-- ${OPENING} ${id}\n\n${HELP}\n-->\n\n${renderPassages(title, marked)}`;
}

/** A text as it comes back from a draft, whatever an editor does to the ends of its lines. */
export function asDrafted(text: string): string {
  return splitLines(text).join('\n').trimEnd();
}

function withMark({ text, level }: Part): string {
  const plain = asDrafted(text);
  const simple = `[${level}]${/^(```|~~~|\||>)/.test(plain) ? '\n' : ' '}${plain}`;
  if (readsAs(simple, plain)) return simple;
  const lines = plain.split('\n').map((line) => (END.test(line) ? `\\${line}` : line));
  return [`[${level}: begin]`, ...lines, '[end]'].join('\n');
}

/** A text of several paragraphs, or with a heading or a list inside it, would come back in pieces. */
function readsAs(marked: string, text: string): boolean {
  try {
    return readDraft(`# Title\n${marked}`, '').passages[0]?.text === text;
  } catch (error) {
    if (error instanceof UsageError) return false;
    throw error;
  }
}
