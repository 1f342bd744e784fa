import type { Tree } from '../../tree/tree.js';

export function isDocument(file: string): boolean {
  return /\.(md|rst|txt|adoc)$/i.test(file);
}

/** A document about the project as it is, and not about its past. */
export function isGuide(file: string): boolean {
  return isDocument(file) && !/(change|history|news|release|upgrad|whatsnew)/i.test(file);
}

export function isChangelog(file: string): boolean {
  return /^(docs?\/(.*\/)?)?(change(log|s)|history|news|release.?notes)(\.(md|rst|txt))?$/i.test(file);
}

/** As `docs/de/index.md` is of `docs/en/index.md`. */
export function isTranslation(tree: Tree, file: string): boolean {
  const english = file.replace(/(?<=^|\/)[a-z]{2}([-_]\w{2,4})?(?=\/)/, 'en');
  return english !== file && tree.has(english);
}

/** Every word and name in the project's guides. */
export function guideWords(source: Tree): Set<string> {
  const words = new Set<string>();
  for (const [file, { bytes }] of source)
    if (isGuide(file)) for (const [word] of bytes.toString().matchAll(/[\p{L}\d_]+/gu)) words.add(word);
  return words;
}
