import { stemmer } from 'stemmer';

/** Grammar, and the words of asking, which say nothing of what is asked about. */
const FILLER = new Set(
  `a about actually all also am an and any anything are as at be been being both but by can class code could d def
  detail did do does doesn doing don done each either else etc everything exact exactly explain feature for from
  function get gets give given go got had has have he hello her here hi his how i if implement implementation in
  instead into is isn it its just kind know let like ll look m may me method might more must my need no not of ok
  on one or other our please precisely provide re really s say self shall she should so some something specific
  such supposed sure t tell than thank that the their them then there these they thing this those to too up us use
  ve want was way we were what when where whether which while who why will with would you your`
    .split(/\s+/)
    .map((word) => stemmer(american(word))),
);

/**
 * Ideas that a question puts in words and a fact often puts in code, or in other words.
 * Both get the idea's name as a term.
 */
const IDEAS: Readonly<Record<string, RegExp>> = {
  empty:
    /\b(empty|blank|zero.length|(no|zero) (item|element|entrie|value|row|argument)s)\b|\bnot [\w.]+`|len\([^)]*\) (== 0|< 1)|[(=] ?(\[\]|\{\}|''|"")/i,
  negative: /\b(negative|positive|(below|less than) (zero|0))\b|<=? ?[01]\b|[(,=] ?-\d/i,
  zero: /\bzero\b|(?<![\w.])0(\.0)?(?![\w.])/i,
  unset:
    /\b(none|null|omit\w*|optional|unset|(left|leave)( \w+)? out|(not|n't) (given|provided|set|specified|passed))\b/i,
  unknown:
    /\b(unknown|missing|absent|unrecogni[sz]ed|no such|non-?existent|(not|n't) (in|found|exist|present|known)|KeyError|LookupError)\b/i,
  invalid:
    /\b(invalid|malformed|illegal|bad|garbage|unpars\w+|unsupported|(not|n't) (an? )?valid|(cannot|can't|could not) (be )?pars\w+)\b/i,
  mistyped:
    /\b((wrong|other|different|unsupported) types?|non-(string|integer|numeric|number)|(not|n't) an? (str|string|int|integer|number|list|dict)|isinstance|TypeError)\b/i,
  above:
    /\b(too (long|large|big|many|high|wide)|(long|larg|bigg|great|high|wid)(er|est)|exceed\w*|overflow\w*|max|maximum|at most|above|upper (bound|limit)|cap(ped)?|out of range)\b| >=? /i,
  below:
    /\b(too (short|small|few|low)|(short|small|few|low)(er|est)|less than|min|minimum|at least|below|out of range)\b| <=? /i,
  boundary: /\b((in|ex)clu(sive\w*|ded|ding)|bounds?|boundar\w+|end ?points?)\b/i,
  duplicate: /\b(duplicat\w+|twice|repeated|already|unique|same (name|key))\b/i,
  default:
    /\b(defaults?|omit\w*|optional|(not|n't) (given|provided|specified|passed))\b|^\s*(async )?def [^`]*=/im,
  case: /\b(case.(in)?sensitiv\w+|(upper|lower).?case\w*|capitali[sz]\w+|casefold|ignor\w+ case)\b|\.(lower|upper)\(/i,
  space: /\b(white.?space|spaces?|[lr]?strip\w*|trim\w*|padd\w+|tabs?)\b/i,
  newline: /\b(newlines?|line (break|ending)s?|multi-?line)\b|\\n/i,
  rounding:
    /\b(round\w*|precision|decimals?|remainder|left.?overs?|(un)?evenly|fraction\w*|microseconds?)\b/i,
  order: /\b(order\w*|sort\w*|ascending|descending|alphabetical\w*|ties?|__[lg][te]__)\b/i,
  mutation: /\b(mutat\w+|modif\w+|in.place|cop(y|ies)|(im)?mutable|frozen|unchanged)\b/i,
  separator: /\b(separat\w+|delimit\w+|sep|joined)\b/i,
  removal: /\b(remov\w+|delet\w+|drop\w*|discard\w*|strip\w*|clean\w* up|evict\w*)\b/i,
  skipping: /\b(skip\w*|ignor\w+|silently)\b/i,
  selection: /\b(cho(ose|oses|sen)|pick\w*|decid\w+|select\w*|determin\w+|(auto-?)?detect\w*)\b/i,
  hiding: /\b(hid(e|es|den|ing)|mask\w*|conceal\w*|suppress\w*)\b/i,
  escaping: /\b(escap\w+|backslash\w*)\b/i,
  folder: /\b(director(y|ies)|folders?|dirs?)\b/i,
  construction: /\b(construct\w*|instantiat\w+|initiali[sz]\w+|__init__|__new__)\b/i,
  inheritance: /\b(inherit\w*|subclass\w*|(base|parent|super) ?class\w*|derives?|extends?)\b|^class \w+\(/im,
  representation: /\b(repr|representation|__repr__)\b/i,
  display: /\b(print\w*|display\w*|string (form|representation)|(to|as) a string|__str__)\b|\bstr\(/i,
  equality: /\b(equal\w*|compar\w+|__eq__|__ne__)\b/i,
  hashing: /\b(hash\w*|__hash__)\b/i,
  length: /\b(len|length|size|how many|__len__)\b/i,
  iteration: /\b(itera\w+|loop\w*|generator|yields?|lazy|lazily|__iter__|__next__)\b/i,
  membership: /\b(membership|__contains__)\b|`in`|\bin operator/i,
  indexing: /\b(index\w*|subscript\w*|slic\w+|__[gs]etitem__|IndexError)\b/i,
  truth: /\b(truth\w+|fals[ey]y|falsy|booleans?|__bool__)\b|\bbool\(/i,
  pickling: /\b(pickl\w+|__reduce\w*|__[gs]etstate__)\b/i,
  caching: /\b(cach\w+|memoi[sz]\w+|computed once|lru_cache)\b/i,
  input: /\b(stdin|standard input|pip(ed|ing))\b/i,
  precedence: /\b(wins?|precedence|priorit\w+|overrid\w+|conflict\w*|first match|longest)\b/i,
  alignment: /\b(cent(er|re|ring)\w*|align\w*|justif\w+)\b/i,
  wrapping: /\b(wrap\w*|too wide|across lines|max_width)\b/i,
  concurrency: /\b(threads?|thread-safe\w*|concurren\w+|locks?|_lock)\b/i,
  asynchrony: /\b(a?sync\w*|await\w*|coroutines?)\b/i,
  arithmetic: /\b(arithmetic|operators?|__r?(add|sub|mul|neg|truediv)__)\b/i,
  context: /\b(context manager|contextmanager|with.(block|statement)|__a?(enter|exit)__)\b/i,
};

export function identifiers(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+/gu) ?? [];
}

/** So that "colours" and "normalise" find code, which spells them the other way. */
function american(word: string): string {
  return word.replace(/(?<=\w{3})our(?=s?$|ed$)/, 'or').replace(/(?<=\w{4})is(?=e[sd]?$|ing$|ation)/, 'iz');
}

/** The stems of the telling words, also of those inside names such as `parseHTTPHeaders` and `max_width`. */
export function stems(text: string): string[] {
  const words = text.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+|\p{N}+/gu) ?? [];
  return words.map((word) => stemmer(american(word))).filter((stem) => !FILLER.has(stem));
}

/** Each two words as one, so that "time zones" finds "timezone". */
export function joinedPairs(text: string): string[] {
  const words = identifiers(text);
  return words.slice(1).flatMap((word, index) => {
    const pair = [words[index] ?? '', word];
    return pair.every((each) => stems(each).length === 1) ? [stemmer(pair.join(''))] : [];
  });
}

/** What a text is searched by: its stems, its compound names whole, and its ideas. */
export function terms(text: string): string[] {
  const compounds = identifiers(text).filter((name) => /[^_]_+[^_]|\p{Ll}\p{Lu}/u.test(name));
  const ideas = Object.entries(IDEAS).filter(([, pattern]) => pattern.test(text));
  return [
    ...stems(text),
    ...compounds.map((name) => name.toLowerCase()),
    ...ideas.map(([name]) => `#${name}`),
  ];
}
