import type { Fact } from '../../dataset/schema/fact.js';
import type { Vocabulary } from '../../extractors/seam/conventions.js';

/** How well each kind of fact answers, from 0 to 1. A kind at 1 is an answer by itself. */
export type Kinds = Partial<Record<Fact['kind'], number>>;

export interface Intent {
  kinds: Kinds;
  /** The question without the words that told its intent. */
  topic: string;
}

const OVERVIEW: Kinds = {
  behaviour: 1,
  purpose: 1,
  returns: 0.7,
  signature: 0.6,
  parameter: 0.6,
  example: 0.5,
};
const EXPLANATION: Kinds = { behaviour: 0.4, parameter: 0.3, returns: 0.3, error: 0.2, example: 0.2 };

const SIGNATURE_WORDS =
  'signatures?|interface|api|arguments?|args|param(eter)?s?|takes?|accepts?|type (hint|annotation)s?';
const FORMAT_WORDS = 'format|formatted|layout|laid out|printed|rendered|displayed|shown|indented|syntax';

/** Words that show which kinds of fact are wanted. Those in a lookahead or lookbehind also stay in the topic. */
const cuesFor = ({ cues, exceptionSuffixes }: Vocabulary): [RegExp, Kinds][] => [
  [
    /\b(rais\w+|throw\w*|exceptions?( types?)?|errors?( types?)?|fail\w*|reject\w*|refus\w+|go wrong)\b/gi,
    { error: 1, literal: 0.3, example: 0.3, behaviour: 0.3 },
  ],
  [new RegExp(`(?<=[a-z](${exceptionSuffixes.join('|')}))\\b`, 'g'), { error: 1, example: 0.3 }],
  [/(?=\b(invalid|validat\w+)\b)/gi, { error: 1, behaviour: 0.5, parameter: 0.5, literal: 0.4 }],
  [/\b(allow(s|ed)?|support(s|ed)?)\b/gi, { error: 0.8, behaviour: 0.8, parameter: 0.8, example: 0.5 }],
  [/\b(messages?|wording|worded|exact (text|string)s?)\b/gi, { error: 1, literal: 1, example: 0.4 }],
  [
    new RegExp(`\\b(${[SIGNATURE_WORDS, ...cues.signature].join('|')})\\b`, 'gi'),
    { signature: 1, parameter: 0.9, example: 0.2 },
  ],
  [
    /(?=\b(options?|flags?|attributes?|fields?|propert(y|ies)|methods|alias|static|async|generator|constructor|constants?|inherit\w*|subclass|base class)\b)/gi,
    { signature: 1, parameter: 0.8, behaviour: 0.4, literal: 0.3 },
  ],
  [/(?=\bdefaults?\b)/gi, { signature: 1, parameter: 0.9, literal: 0.5, behaviour: 0.4 }],
  [
    /\b(custom\w*|configur\w+|supply|turn(ed)? (on|off)|disabl\w+|enabl\w+)\b/gi,
    { parameter: 1, signature: 0.8, behaviour: 0.5 },
  ],
  [/\b(means?|meaning|controls?)\b/gi, { parameter: 0.9, behaviour: 0.9 }],
  [
    /\b(return(s|ed|ing)?( (type|value)s?)?|results?|(gives?|get|comes?) back|give(?! (me|it|an?|the)\b)|produces?)\b/gi,
    { returns: 1, example: 1, behaviour: 0.8, signature: 0.9 },
  ],
  [
    new RegExp(`\\b(looks? like|outputs?)\\b|(?=\\b(${[FORMAT_WORDS, ...cues.format].join('|')})\\b)`, 'gi'),
    { example: 1, literal: 1, returns: 0.7, behaviour: 0.7 },
  ],
  [
    /\b(examples?|samples?|for instance|(a few|some|couple of) (\w+ )?(inputs|cases)|show me|usage|typical)\b/gi,
    { example: 1, caller: 0.4 },
  ],
  [
    /\b(where(?= (do|does|should|is|are|must|can|will)\b)|(which|what) (module|file|package)|import\w*|(re-)?export\w*|lives?|located)\b/gi,
    { location: 1 },
  ],
  [
    /\b(callers?|call sites?|(who|what) (calls|uses)|(used|called) (by|from)|where\b.*\b(used|called)|(library|code ?base|project) (use|call|rely)\w*|existing (code|helpers?|methods?|functions?)|helpers?|re-?use|build on|already an?|depends? on)\b/gi,
    { caller: 1 },
  ],
  [/\b(edge|corner|special) cases?\b/gi, { error: 1, behaviour: 1, example: 0.7 }],
  [
    /\b(happens?|handl(e|es|ed|ing)|treat(s|ed)?|deals? with|what (if|about))\b/gi,
    { error: 0.8, behaviour: 0.7, example: 0.7, returns: 0.6, parameter: 0.5 },
  ],
  [
    /\b(behaviou?rs?|behaves?|purpose|works?|algorithm|semantics|rules?|logic|describe|how (do|does|is|are|should))\b|(?<=\b(what|which) )(?=order\b)|\bdo(?=\W*$)/gi,
    OVERVIEW,
  ],
];

/** Which kinds of fact a question asks for. */
export function readIntent(question: string, vocabulary: Vocabulary): Intent {
  const kinds: Kinds = {};
  let topic = question;
  for (const [cue, wanted] of cuesFor(vocabulary)) {
    if (question.search(cue) === -1) continue;
    topic = topic.replace(cue, ' ');
    // "How does it fail?" asks for errors: a general cue yields to any that came before it.
    const weight = wanted === OVERVIEW && Object.values(kinds).includes(1) ? 0.7 : 1;
    for (const [kind, fit] of Object.entries(wanted) as [Fact['kind'], number][]) {
      kinds[kind] = Math.max(kinds[kind] ?? 0, weight * fit);
    }
  }
  return { kinds, topic };
}

/** Fills in the kinds for a question without cues, which either has a topic or only names something. */
export function withDefaultKinds(kinds: Kinds, hasTopic: boolean): Kinds {
  if (Object.keys(kinds).length > 0) return kinds;
  return hasTopic ? EXPLANATION : OVERVIEW;
}
