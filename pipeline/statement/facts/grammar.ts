const VERBS = new Set(
  `accept activate add allow append apply build calculate call change check clean clear close coerce collect combine compare compute
  connect construct contain convert copy count create decode decorate define delete describe deserialize determine
  disable display drop dump edit emit enable encode ensure escape exclude execute expand extract fail fall fetch filter
  find flatten flush follow format generate get give go group handle hide hold ignore include insert invoke iterate join
  keep lay leave limit list listen load log look make map mark match merge move normalize open override parse pass perform pick
  prefer preserve prevent print process produce propagate provide put raise read receive record redirect refresh refuse
  register reject remove render replace report represent require reset resolve respect restore retrieve retry return
  revoke round run save send serialize set share show skip sort split start stay stop store strip succeed support take
  throw transform translate treat trigger truncate try turn update use validate verify wait warn win wrap write yield`.split(
    /\s+/,
  ),
);

/** As in "Wait strategy that applies a backoff". The first word may look like a verb. */
const KIND_OF_THING =
  /^(?![A-Z][a-z]+s )(?:(?!(?:an?|the|this|all|any|if|of|for)\b)[A-Za-z-]+ ){0,3}(?:base class|class|context manager|decorator|exception|field|filter|function|helper|mixin|strategy|subclass|validator|widget|wrapper) (?:that|which|to|(?<!^filter )for|used|around) /i;

const NO_VERB =
  /^(about|after|all|also|and|because|before|both|but|during|each|either|for|from|given|half|here|how|inside|just|like|not|note|now|once|only|over|perhaps|since|then|under|unless|unlike|until|what|when(ever)?|where|whether|while|with(in|out)?|why)$/i;

/** As in `find`. */
export function isImperative(word: string): boolean {
  return VERBS.has(word.toLowerCase());
}

/** As in `finds`. */
export function isThirdPerson(word: string): boolean {
  const stems = [word.replace(/s$/, ''), word.replace(/es$/, ''), word.replace(/ies$/, 'y')];
  return word.endsWith('s') && stems.some(isImperative);
}

export function capitalised(text: string): string {
  return text.replace(/^\p{Ll}(?=\p{Ll}* )/u, (letter) => letter.toUpperCase());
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
  const [first = '', second = '', third = ''] = summary.split(' ');
  if (/^[^.]*\?/.test(summary)) return undefined;
  // It has its subject already.
  if (/^(An?|The)$/.test(first) && /^`?\p{Lu}\p{Ll}+\p{Lu}/u.test(second) && isThirdPerson(third))
    return undefined;
  if (second === subject || /^The \S+ (class|function|method) \w+s /.test(summary)) return undefined;
  // "List of names" and "Filter used for dates" start with a noun.
  const isNoun = /^(of|for|that|which|used|class|to)$/.test(second) && !/^(wait|look|check|try)/i.test(first);
  const rest = withFullStop(uncapitalised(summary));
  if (
    /^(An?|The)$/.test(first) &&
    !/\b(is|are|has|have|will|can|should|must|may)\b/.test(summary.split(/[,.]| that | which /)[0] ?? '')
  )
    return `${subject} is ${rest}`;
  if (KIND_OF_THING.test(summary))
    return `${subject} is ${/^([aeio]|un?(?!i|s|t))/i.test(first) ? 'an' : 'a'} ${rest}`;
  if (isNoun || !second) return undefined;
  // Any word with an object after it is a verb.
  const hasObject = /^[A-Z][a-z]{2,}(?<!ing|ed|ly) (an?|the|all|each) /.test(summary) && !NO_VERB.test(first);
  if (isThirdPerson(first) || (hasObject && /[^s]s$/.test(first))) return `${subject} ${rest}`;
  return isImperative(first) || hasObject ? `${subject} should ${rest}` : undefined;
}
