import { asPattern } from '../../../../base/as-pattern.js';
import type { FileReplacement } from '../../../seam/rewriter.js';
import { ParsedFile, type Site } from '../../syntax/parsed-file.js';
import type { Prose } from './feature.js';

/** A call in a docstring or a guide. */
export interface DocumentedCall {
  call: Site;
  prose: Prose;
  /** The text after its closing bracket. */
  after: string;
  /** Moves an edit of the call to its place in the file. */
  place(edit: FileReplacement): FileReplacement;
}

const LONGEST = 400;

/** The calls of a name that can be read as code. One that spans lines of a session cannot, and gives `undefined`. */
export function documentedCalls(passages: readonly Prose[], name: string): (DocumentedCall | undefined)[] {
  return passages.flatMap((prose) =>
    [...prose.text.matchAll(new RegExp(`(?<!\\w)${asPattern(name)}\\(`, 'g'))].map(({ index }) => {
      const text = prose.text.slice(index, index + LONGEST);
      for (const { index: close } of text.matchAll(/\)/g)) {
        const code = text.slice(0, close + 1);
        const [call] = new ParsedFile(prose.file, { bytes: Buffer.from(code) }).ofType('call');
        if (call?.text !== code) continue;
        const offset = prose.start + index;
        const place: DocumentedCall['place'] = (edit) => ({
          ...edit,
          start: offset + edit.start,
          end: offset + edit.end,
        });
        return { call, prose, after: prose.text.slice(index + code.length), place };
      }
      return undefined;
    }),
  );
}
