import { stemmer } from 'stemmer';
import type { Vocabulary } from '../../extractors/seam/conventions.js';

/** Words that say nothing about the subject of a question. */
const FILLER = new Set(
  `a about actually all also am an and any anything are as at be been being both but by can class code could d
  detail did do does doesn doing don done each either else etc everything exact exactly explain feature for from
  function get gets give given go got had has have he hello her here hi his how i if implement implementation in
  instead into is isn it its just kind know let like ll look m may me method might more must my need no not of ok
  on one or other our please precisely provide re really s say shall she should so some something specific
  such supposed sure t tell than thank that the their them then there these they thing this those to too up us use
  ve want was way we were what when where whether which while who why will with would you your`
    .split(/\s+/)
    .map(stemOf),
);

/**
 * Ideas that a question and a fact may put in different words. A text that matches gets the idea's name as a
 * search term. `Vocabulary.ideas` adds how a language's code spells each.
 */
const IDEAS: Readonly<Record<string, RegExp>> = {
  empty:
    /\b(empty|blank|zero.length|(no|zero) (item|element|entrie|value|row|argument)s)\b|[(=] ?(\[\]|\{\}|''|"")/i,
  negative: /\b(negative|positive|(below|less than) (zero|0))\b|<=? ?[01]\b|[(,=] ?-\d/i,
  zero: /\bzero\b|(?<![\w.])0(\.0)?(?![\w.])/i,
  unset:
    /\b(null|omit\w*|optional|unset|(left|leave)( \w+)? out|(not|n't) (given|provided|set|specified|passed))\b/i,
  unknown:
    /\b(unknown|missing|absent|unrecogni[sz]ed|no such|non-?existent|(not|n't) (in|found|exist|present|known))\b/i,
  invalid:
    /\b(invalid|malformed|illegal|bad|garbage|unpars\w+|unsupported|(not|n't) (an? )?valid|(cannot|can't|could not) (be )?pars\w+)\b/i,
  mistyped:
    /\b((wrong|other|different|unsupported) types?|non-(string|integer|numeric|number)|(not|n't) an? (string|int|integer|number|list))\b/i,
  above:
    /\b(too (long|large|big|many|high|wide)|(long|larg|bigg|great|high|wid)(er|est)|exceed\w*|overflow\w*|max|maximum|at most|above|upper (bound|limit)|cap(ped)?|out of range)\b| >=? /i,
  below:
    /\b(too (short|small|few|low)|(short|small|few|low)(er|est)|less than|min|minimum|at least|below|out of range)\b| <=? /i,
  boundary: /\b((in|ex)clu(sive\w*|ded|ding)|bounds?|boundar\w+|end ?points?)\b/i,
  duplicate: /\b(duplicat\w+|twice|repeated|already|unique|same (name|key))\b/i,
  default: /\b(defaults?|omit\w*|optional|(not|n't) (given|provided|specified|passed))\b/i,
  case: /\b(case.(in)?sensitiv\w+|(upper|lower).?case\w*|capitali[sz]\w+|ignor\w+ case)\b/i,
  space: /\b(white.?space|spaces?|strip\w*|trim\w*|padd\w+|tabs?)\b/i,
  newline: /\b(newlines?|line (break|ending)s?|multi-?line)\b|\\n/i,
  rounding:
    /\b(round\w*|precision|decimals?|remainder|left.?overs?|(un)?evenly|fraction\w*|microseconds?)\b/i,
  order: /\b(order\w*|sort\w*|ascending|descending|alphabetical\w*|ties?)\b/i,
  mutation: /\b(mutat\w+|modif\w+|in.place|cop(y|ies)|(im)?mutable|frozen|unchanged)\b/i,
  separator: /\b(separat\w+|delimit\w+|sep|joined)\b/i,
  removal: /\b(remov\w+|delet\w+|drop\w*|discard\w*|strip\w*|clean\w* up|evict\w*)\b/i,
  skipping: /\b(skip\w*|ignor\w+|silently)\b/i,
  selection: /\b(cho(ose|oses|sen)|pick\w*|decid\w+|select\w*|determin\w+|(auto-?)?detect\w*)\b/i,
  hiding: /\b(hid(e|es|den|ing)|mask\w*|conceal\w*|suppress\w*)\b/i,
  escaping: /\b(escap\w+|backslash\w*)\b/i,
  folder: /\b(director(y|ies)|folders?|dirs?)\b/i,
  construction: /\b(construct\w*|instantiat\w+|initiali[sz]\w+)\b/i,
  inheritance: /\b(inherit\w*|subclass\w*|(base|parent|super) ?class\w*|derives?|extends?)\b/i,
  representation: /\brepresentation\b/i,
  display: /\b(print\w*|display\w*|string (form|representation)|(to|as) a string)\b/i,
  equality: /\b(equal\w*|compar\w+)\b/i,
  hashing: /\bhash/i,
  length: /\b(length|size|how many)\b/i,
  iteration: /\b(itera\w+|loop\w*|generator|yields?|lazy|lazily)\b/i,
  membership: /\bmembership\b/i,
  indexing: /\b(index\w*|subscript\w*|slic\w+)\b/i,
  truth: /\b(truth\w+|fals[ey]y|falsy|booleans?)\b/i,
  caching: /\b(cach\w+|memoi[sz]\w+|computed once)\b/i,
  input: /\b(stdin|standard input|pip(ed|ing))\b/i,
  precedence: /\b(wins?|precedence|priorit\w+|overrid\w+|conflict\w*|first match|longest)\b/i,
  alignment: /\b(cent(er|re|ring)\w*|align\w*|justif\w+)\b/i,
  wrapping: /\b(wrap\w*|too wide|across lines|max_width)\b/i,
  concurrency: /\b(threads?|thread-safe\w*|concurren\w+|locks?)\b/i,
  asynchrony: /\b(a?sync\w*|await\w*|coroutines?)\b/i,
  arithmetic: /\b(arithmetic|operators?)\b/i,
};

export function identifiers(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+/gu) ?? [];
}

/** Spelling is made American first, so that "colours" and "normalise" find code. */
function stemOf(word: string): string {
  return stemmer(
    word.replace(/(?<=\w{3})our(?=s?$|ed$)/, 'or').replace(/(?<=\w{4})is(?=e[sd]?$|ing$|ation)/, 'iz'),
  );
}

/** The stems of all but filler words, also inside names such as `parseHTTPHeaders` and `max_width`. */
export function stems(text: string, { stopWords }: Vocabulary): string[] {
  const words = text.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+|\p{N}+/gu) ?? [];
  const stops = stopWords.map(stemOf);
  return words.map(stemOf).filter((stem) => !FILLER.has(stem) && !stops.includes(stem));
}

/** Each two words as one, so that "time zones" finds "timezone". */
export function joinedPairs(text: string, vocabulary: Vocabulary): string[] {
  const words = identifiers(text);
  return words.slice(1).flatMap((word, index) => {
    const pair = [words[index] ?? '', word];
    return pair.every((each) => stems(each, vocabulary).length === 1) ? [stemmer(pair.join(''))] : [];
  });
}

/** What a text is searched by: its stems, its compound names whole, and its ideas. */
export function terms(text: string, vocabulary: Vocabulary): string[] {
  const compounds = identifiers(text).filter((name) => /[^_]_+[^_]|\p{Ll}\p{Lu}/u.test(name));
  const ideas = Object.keys({ ...IDEAS, ...vocabulary.ideas }).filter(
    (name) => IDEAS[name]?.test(text) || vocabulary.ideas[name]?.test(text),
  );
  return [
    ...stems(text, vocabulary),
    ...compounds.map((name) => name.toLowerCase()),
    ...ideas.map((name) => `#${name}`),
  ];
}
