// Quoted texts and numbers look much the same in every language and data format, so none is parsed here.

/** The closing quote is optional, so that a line of stray quotes is still read once. */
const QUOTED = ['"', "'"].map((mark) => `${mark}[^${mark}\\\\\\n]*(?:\\\\.[^${mark}\\\\\\n]*)*${mark}?`);
const LITERAL = new RegExp(`${QUOTED.join('|')}|(?<![\\w.])\\d[\\d.]*`, 'g');
const ESCAPE = /\\+(?:x[\da-f]{2}|[nrt])?/g;
const WORD = /[\p{L}\d]+/gu;
/** Shorter ones meet by chance. */
const MIN_LENGTH = 3;
/** As in Base64, hexadecimal and digests. */
const ENCODED = /[A-Za-z\d+/=]{32,}/g;
const UNPRINTABLE = /\\x[\da-f]{2}|\0|\uFFFD/g;

/** The words of a text, with one space around each, so that quoting and escapes make no difference. */
export function wordsOf(text: string): string {
  return ` ${(text.replace(ESCAPE, ' ').match(WORD) ?? []).join(' ')} `;
}

/** Each as `wordsOf` gives it. */
export function literalsIn(text: string): Set<string> {
  const all = (text.match(LITERAL) ?? []).map(wordsOf);
  return new Set(all.filter((words) => words.trim().length >= MIN_LENGTH));
}

/** How many of a text's characters are data that nobody could read. */
export function countEncoded(text: string): number {
  const runs = (text.match(ENCODED) ?? []).filter((run) => /\d/.test(run) && /[A-Za-z]/.test(run));
  return runs.join('').length + (text.match(UNPRINTABLE) ?? []).join('').length;
}
