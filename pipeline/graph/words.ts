/** Words that say how a thing is used, and not what it is about. */
const FILLER = new Set(
  `a an and as async base by class create default do error exception for from func function get has helper impl in
  is main make method new not obj object of on or set sync test tests the to util utils value with`.split(
    /\s+/,
  ),
);

/** `parseHTTPHeaders_v2` gives `parse`, `http`, `headers`, `v2`. */
export function splitName(name: string): string[] {
  const words = name.match(/\p{Lu}+(?!\p{Ll})\d*|\p{Lu}?[\p{Ll}\p{Lo}]+\d*/gu) ?? [];
  return words.map((word) => word.toLowerCase());
}

/** Gives the stems of the words in a name that say what it is about. */
export type Keywords = (name: string) => string[];

export function keywordsWithout(languageFiller: readonly string[]): Keywords {
  const isRelevant = (word: string): boolean =>
    word.length > 1 && !FILLER.has(word) && !languageFiller.includes(word);
  return (name) => splitName(name).filter(isRelevant).map(stem);
}

/** Makes the forms of one word equal. Porter's stemmer would not: it keeps `parser` apart from `parse`. */
function stem(word: string): string {
  const plain = word.replace(/ies$/, 'y').replace(/(?<=...)(?:ing|ed|ers?|ors?|ions?|es|(?<!s)s)$/, '');
  return plain.replace(/(?<=...)e$/, '').replace(/(?<=..)(.)\1$/, '$1');
}

/** A word of five letters or more is also found inside another, as `indent` is in `reindent`. */
export function mentions(words: readonly string[], word: string): boolean {
  return words.includes(word) || (word.length >= 5 && words.join('').includes(word));
}
