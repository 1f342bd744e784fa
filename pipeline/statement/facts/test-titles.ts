import { codeSpan } from '../../../base/markdown.js';
import { isAuxiliary, isImperative, isThirdPerson, uncapitalised } from './grammar.js';

/** What `each` fills in. */
const FIELD = /%[a-z#]|\$[\w{#]/i;
const CONDITION = /^(when|with|without|if|given|on|for|while|after|before|in|as|using)\b/i;
const ADVERB = /^(never|always|only|also|still)$/i;
/** A word with marks that English has not, with a call's arguments if it has some. */
const CODE =
  /`[^`]+`|\{[{%].*?[%}]\}|"[^"]*"|\S*\w\([^()]*\)\S*|\S*(?:[_#<>{}[\]*=|\\$~^@]|\w\.\w|\p{Ll}\p{Lu})\S*/gu;

/**
 * A test's title as words of a statement, with the conditions that its groups give. It is a sentence if it is written to
 * follow "it", or to follow the name that it starts with.
 */
export function readTitles(
  titles: readonly (string | undefined)[],
): { text: string; isSentence: boolean } | undefined {
  const title = titles
    .at(-1)
    ?.replace(/\s+/g, ' ')
    .replace(/^it /i, '')
    .replace(/[. ]+$/, '')
    .trim();
  const conditions = titles.slice(0, -1).filter((each) => each === undefined || CONDITION.test(each));
  // A computed title may be what the test's own depends on.
  if (!title || [title, ...conditions].some((each) => each === undefined || FIELD.test(each)))
    return undefined;

  const [first = '', second = ''] = title.split(' ');
  const isPredicate = (word: string): boolean =>
    isAuxiliary(word) || ADVERB.test(word) || isThirdPerson(word.toLowerCase());
  const isVerb = isPredicate(first) || (/^[a-z]+ly$/.test(first) && isPredicate(second));
  const isCommand = isImperative(first) && /^(an?|the|all|any|no|each|every)$/.test(second);
  const said = marked(title);
  const claim = isVerb ? `it ${uncapitalised(said)}` : isCommand ? `it should ${uncapitalised(said)}` : said;
  const isAfterName = said.startsWith('`') && isPredicate(second);
  const cases = conditions.map((each) => uncapitalised(marked(each ?? '').trim()));
  return {
    text: [...cases, claim].join(', '),
    isSentence:
      (isVerb || isCommand || isAfterName) &&
      title.split(' ').length + cases.length > 2 &&
      !/^should (work|be ok|\w+ (correctly|properly|as expected))$/.test(title),
  };
}

function marked(text: string): string {
  return text.replace(/\s+/g, ' ').replace(CODE, (word) => {
    const [, opening = '', code = '', closing = ''] = /^(\(?)(.*?)([,:;]*)$/.exec(word) ?? [];
    const isAside = opening !== '' && code.endsWith(')');
    if (word.startsWith('`') || /^\(?(e\.g|i\.e)\./.test(word)) return word;
    return isAside ? `(${codeSpan(code.slice(0, -1))})${closing}` : opening + codeSpan(code) + closing;
  });
}
