import { asPattern } from '../../base/as-pattern.js';
import type { Codebase, CodeToken } from '../../extractors/seam/codebase.js';
import type { Tree } from '../../tree/tree.js';
import { isDocument } from '../graph/documents.js';

const WORD = String.raw`[\p{L}\d_]`;

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\d_]+/gu) ?? [];
}

/** A text's words, whatever their case and whatever stands between them. */
export function plainWords(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

/** What a solver may read anyway. It is searched only to excuse something, which is rare, so nothing is indexed. */
export class PublicText {
  readonly #codebase: Codebase;
  readonly #workspace: Tree;
  readonly #told: readonly string[];

  /** `told` are the removed code's declarations, documentation and texts. */
  constructor(codebase: Codebase, workspace: Tree, told: readonly string[]) {
    this.#codebase = codebase;
    this.#workspace = workspace;
    this.#told = told;
  }

  hasName(name: string): boolean {
    return this.#search(name, new RegExp(`(?<!${WORD})${asPattern(name)}(?!${WORD})`, 'u'));
  }

  /** As an attribute, a key or a documented name. Other code may have a variable of the same name by chance. */
  offersName(name: string): boolean {
    return this.#search(name, new RegExp(`[.'"\`]${asPattern(name)}(?!${WORD})`, 'u'));
  }

  /** In documentation only: to quote a line that other code has too is still to retell the body. */
  hasCode(tokens: readonly CodeToken[]): boolean {
    const parts = tokens.map(({ kind, text }) =>
      kind === 'text' ? `[a-z]?["']${asPattern(text)}["']` : asPattern(text),
    );
    const pattern = new RegExp(`(?<!${WORD})${parts.join(String.raw`[\s,]*`)}(?!${WORD})`, 'u');
    const clue = tokens.find(({ kind }) => kind === 'variable')?.text ?? '';
    return this.#told.some((text) => pattern.test(text)) || this.#search(clue, pattern, true);
  }

  /** In documentation, or in the name or the description of a test. */
  hasPhrase(words: readonly string[]): boolean {
    const pattern = new RegExp(words.join(String.raw`[^\p{L}\d]*`), 'iu');
    const tests = [...this.#codebase.definitions.values()].filter(({ role }) => role === 'test');
    return (
      this.#told.some((text) => pattern.test(text)) ||
      this.#search(words.slice(1).find((word) => word.length > 3) ?? '', pattern, true) ||
      tests.some(
        ({ id, name }) =>
          pattern.test(name) ||
          this.#codebase.outline(id).documentation.some(({ text }) => pattern.test(text)),
      )
    );
  }

  /** A file that lacks the `clue` is not decoded. */
  #search(clue: string, pattern: RegExp, onlyDocuments = false): boolean {
    return [...this.#workspace].some(
      ([path, { bytes }]) =>
        (!onlyDocuments || isDocument(path)) &&
        bytes.includes(clue) &&
        !bytes.includes(0) &&
        pattern.test(bytes.toString()),
    );
  }
}
