const VERBS = new Set(
  `accept acquire activate add adjust aggregate allow append apply assemble assign attach authenticate authorize bind
  build calculate call cancel capture cast change check clean clear clone close coerce collect combine compare compile
  compose compute configure connect construct consume contain convert copy count create decode decorate decrypt define
  delegate delete derive describe deserialize detect determine disable discard discover dispatch display download drop
  dump edit embed emit enable encode encrypt enforce ensure escape evaluate exclude execute expand extend extract fail fall
  fetch fill filter find flatten flush follow format forward gather generate get give go group guess handle hide hold
  ignore include initialise initialize initiate inject insert inspect install instantiate invoke iterate join keep lay
  leave limit list listen load locate log look make map mark match merge migrate modify mount move normalise normalize
  notify open override pad parse pass perform persist pick pop populate prefer prepare preserve prevent print process
  produce prompt propagate provide prune publish pull push put raise read receive recognise recognize record redirect
  reduce refresh refuse register reject reload remove rename render reorder replace report represent require reset
  resolve respect restore retrieve retry return revoke rewrite round run sanitize save scan search select send serialize set
  share show simulate skip sort split start stay stop store stream strip submit substitute subtract succeed summarize support
  suppress synchronize take throw toggle tokenize transform translate traverse treat trigger trim truncate try turn
  unpack unregister unwrap update upgrade upload use validate verify wait warn win wrap write yield`.split(
    /\s+/,
  ),
);

/** As in "Wait strategy that applies a backoff". The first word may look like a verb. */
const KIND_OF_THING =
  /^(?![A-Z][a-z]+s )(?:(?!(?:an?|the|this|all|any|if|of|for)\b)[A-Za-z-]+ ){0,3}(?:base class|class|context manager|decorator|exception|field|filter|function|helper|mixin|strategy|subclass|validator|widget|wrapper) (?:that|which|to|(?<!^filter )for|used|around) /i;

/** With a comma after it, the comparison may only lead in to a whole sentence. */
const COMPARES =
  /^(Same as|Similar to|Like(?= `)|Equivalent to|Shorthand for) (?![^,]*, (this|it|we|you|the) )/;

const NO_VERB =
  /^(about|after|all|also|and|because|before|both|but|during|each|either|for|from|given|half|here|how|inside|just|like|not|note|now|once|only|over|perhaps|since|then|under|unless|unlike|until|what|when(ever)?|where|whether|while|with(in|out)?|why)$/i;

export function isAuxiliary(word: string): boolean {
  return /^((is|are|has|have|do|does|should|must)(n't)?|can(not|'t)?|may|will|won't)$/i.test(word);
}

/** As in `find`. */
export function isImperative(word: string): boolean {
  return VERBS.has(word.toLowerCase());
}

/** As in `finds`. */
export function isThirdPerson(word: string): boolean {
  const stems = [word.replace(/s$/, ''), word.replace(/es$/, ''), word.replace(/ies$/, 'y')];
  return stems.some((stem) => stem !== word && isImperative(stem));
}

export function capitalised(text: string): string {
  return text.replace(/^\p{Ll}(?=[\p{Ll}-]* )/u, (letter) => letter.toUpperCase());
}

/** A name such as `HTTP` or `FilterSet` keeps its capital. */
export function uncapitalised(text: string): string {
  return text.replace(/^\p{Lu}(?=\p{Ll}*[ ,])/u, (letter) => letter.toLowerCase());
}

export function withFullStop(text: string): string {
  return /[.:!?]$/.test(text) ? text : `${text}.`;
}

/** A summary as a sentence about `subject`, where its grammar is beyond doubt: "Find it" gives "`f` should find it". */
export function saidOf(subject: string, summary: string): string | undefined {
  const [first = '', second = ''] = summary.split(' ');
  if (COMPARES.test(summary))
    return `${subject} is ${first === 'Same' ? 'the ' : ''}${withFullStop(uncapitalised(summary))}`;
  if (`\`${first}\`` === subject && /^(is|has|\w+s)$/.test(second))
    return withFullStop(subject + summary.slice(first.length));
  if (/^[^.]*\?/.test(summary)) return undefined;
  // It has its subject already.
  if (second === subject || /^The \S+ (class|function|method) \w+s /.test(summary)) return undefined;
  // "List of names" and "Filter used for dates" start with a noun.
  const isNoun = /^(of|for|that|which|used|class|to)$/.test(second) && !/^(wait|look|check|try)/i.test(first);
  const rest = withFullStop(uncapitalised(summary));
  if (/^(An?|The)$/.test(first)) return hasPredicate(summary) ? undefined : `${subject} is ${rest}`;
  if (KIND_OF_THING.test(summary))
    return `${subject} is ${/^([aeio]|un?(?!i|s|t))/i.test(first) ? 'an' : 'a'} ${rest}`;
  if (isNoun || !second) return undefined;
  // Any word with an object after it is a verb.
  const hasObject = /^[A-Z][a-z]{2,}(?<!ing|ed|ly) (an?|the|all|each) /.test(summary) && !NO_VERB.test(first);
  if (isThirdPerson(first) || (hasObject && /[^s]s$/.test(first))) return `${subject} ${rest}`;
  return isImperative(first) || hasObject ? `${subject} should ${rest}` : undefined;
}

/** As in "The choice type allows a value". After "of" or "for", a word such as "sets" is a noun. */
function hasPredicate(summary: string): boolean {
  const [clause = ''] = summary.split(/[,.]| that | which /);
  const [, , ...words] = clause.replace(/ (of|for|with|to|in|on|from) .*/, '').split(' ');
  return clause.split(' ').some(isAuxiliary) || words.some(isThirdPerson);
}
