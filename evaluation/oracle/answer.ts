import { groupBy } from '../../base/collections.js';
import { type Fact, isStatedAt, type SpecLevel } from '../../dataset/schema/fact.js';
import type { Vocabulary } from '../../extractors/seam/conventions.js';
import { unsupportedAssumption } from './assumption.js';
import type { Turn } from './conversation.js';
import { asksForEverything, type Match, type Matching, matchFacts } from './match.js';
import { PERSONAS, type PersonaName } from './personas.js';
import { quote } from './quote.js';
import { identifiers } from './terms.js';

export const BUDGET = 16;

/** The statement that an agent had, and whether it came with its signatures. */
export interface ShownStatement {
  spec: SpecLevel;
  interface: boolean;
}

/** All that the oracle knows: no code and no test. */
export interface OracleKnowledge extends ShownStatement {
  facts: readonly Fact[];
  persona: PersonaName;
  vocabulary: Vocabulary;
}

type TurnAnswer = Omit<Turn, 'question'>;

/** A question as it is understood. */
interface Reading {
  question: string;
  wantsMore: boolean;
  matching: Matching | undefined;
}

/** The rest of a longer question is kept in the log, and not read. */
const READ_CHARACTERS = 2000;

/** A fact that scores less than this share of the best is beside the point. */
const NEAR_BEST = 0.3;
/** Discounts, so that an answer prefers what is new, and covers each part of a question. */
const ALREADY_TOLD = 0.8;
const MORE_OF_THE_SAME = 0.8;

const ASKED_FOR = 1.25;
/** After the best fact, an example adds most: it shows much that none of its words say. */
const ILLUSTRATION = 1.25;

const ASKS_FOR_MORE =
  /\b((anything|what|how|where) else|(any|what|which) (other|more|further)|me (more|another))\b/i;
/** Has no subject of its own, and so carries on with the question before it. */
const GO_ON = /^\W*(and|(and )?(is there )?(anything|what) (else|more)|(tell me )?more|go on|continue)\W*$/i;

export function heldBack(facts: readonly Fact[], shown: ShownStatement): Fact[] {
  return facts.filter(
    (fact) => !isStatedAt(fact, shown.spec) || (fact.kind === 'signature' && !shown.interface),
  );
}

/** The question that a model should match to facts. Undefined where no matching could change the answer. */
export function questionToMatch(earlier: readonly Turn[], question: string): string | undefined {
  const meant = meantBy(earlier, question);
  return earlier.length >= BUDGET || meant === '' || asksForEverything(meant) ? undefined : meant;
}

/** The next turn of a conversation. The same arguments always give the same one. `matching` is a model's. */
export function answerQuestion(
  knowledge: OracleKnowledge,
  earlier: readonly Turn[],
  question: string,
  matching?: Matching,
): Turn {
  const persona = PERSONAS[knowledge.persona];
  if (earlier.length >= BUDGET) return { question, ...decline('over-budget', persona.spent) };

  const wantsMore = GO_ON.test(question) || ASKS_FOR_MORE.test(question);
  return {
    question,
    ...reply(knowledge, earlier, { question: meantBy(earlier, question), wantsMore, matching }),
  };
}

function meantBy(earlier: readonly Turn[], question: string): string {
  const meant = [...earlier, { question }].findLast((turn) => !GO_ON.test(turn.question));
  return meant?.question.slice(0, READ_CHARACTERS) ?? '';
}

function reply(knowledge: OracleKnowledge, earlier: readonly Turn[], reading: Reading): TurnAnswer {
  const { question, wantsMore } = reading;
  const persona = PERSONAS[knowledge.persona];
  const { vocabulary } = knowledge;
  const quotes = (facts: readonly Fact[]): string[] => facts.map((fact) => quote(fact, vocabulary));
  const tell = (outcome: Turn['outcome'], lead: string, facts: readonly Fact[]): TurnAnswer => ({
    outcome,
    answer: [lead, ...quotes(facts)].filter(Boolean).join('\n\n'),
    facts: facts.map(({ id }) => id),
  });
  const repeat = (facts: readonly Fact[]): TurnAnswer =>
    tell('repeated', persona.repeated, persona.restates ? facts : []);
  const factsOf = (turn: Turn | undefined): Fact[] =>
    (turn?.facts ?? []).flatMap((id) => knowledge.facts.filter((fact) => fact.id === id));
  const same = earlier.find((turn) => turn.facts.length > 0 && wording(turn.question) === wording(question));
  // "What does it return?" is a new question when the talk has moved on to something else.
  const hasMovedOn = /\bits?\b/i.test(question) && earlier.findLast(isAnswered) !== same;
  if (same && !wantsMore && !hasMovedOn) return repeat(factsOf(same));

  // Stated facts compete too, or a question that the statement answers would get a stray fact.
  const context = factsOf(earlier.findLast(isAnswered)).flatMap(({ symbols }) => symbols);
  const matching = reading.matching ?? matchFacts(question, knowledge.facts, context, vocabulary);
  if (matching.status === 'too-broad') return decline('too-broad', persona.tooBroad);

  const secret = new Set(heldBack(knowledge.facts, knowledge));
  const told = new Set(earlier.flatMap(({ facts }) => facts));
  const [best] = matching.matches;
  const askedFor = matching.matches.filter(({ isAskedFor }) => isAskedFor);
  const wanted = [...groupBy(askedFor, ({ fact }) => fact.kind).values()].map(([first]) => first);
  const candidates = matching.matches
    .filter(
      (match) =>
        secret.has(match.fact) && (wanted.includes(match) || match.score >= NEAR_BEST * (best?.score ?? 0)),
    )
    .filter(({ fact }) => !(wantsMore && told.has(fact.id)));
  const chosen = choose(candidates, told, persona.disclosure(earlier.length));
  const facts = chosen.map(({ fact }) => fact);
  if (facts.length === 0) {
    const isStated = best && !best.loose && !secret.has(best.fact);
    return isStated ? decline('stated', persona.stated) : decline('nothing', persona.nothing);
  }
  if (facts.every(({ id }) => told.has(id))) {
    return chosen[0]?.loose ? decline('nothing', persona.nothing) : repeat(facts);
  }

  const assumed = unsupportedAssumption(question, quotes(facts), vocabulary);
  const lead = chosen[0]?.loose ? persona.unsure : persona.sure;
  return tell('answered', assumed ? persona.correct(`\`${assumed}\``) : lead, facts);
}

function choose(candidates: readonly Match[], told: ReadonlySet<string>, most: number): Match[] {
  const chosen: Match[] = [];
  const worth = ({ fact, score, isAskedFor }: Match): number => {
    const isIllustration = fact.kind === 'example' && chosen.length > 0;
    const weight = (isIllustration ? ILLUSTRATION : 1) * (told.has(fact.id) ? ALREADY_TOLD : 1);
    const alike = chosen.filter((other) => other.fact.kind === fact.kind).length;
    return score * (isAskedFor && alike === 0 ? ASKED_FOR : 1) * weight * MORE_OF_THE_SAME ** alike;
  };
  const left = [...candidates];
  while (left.length > 0 && chosen.length < most) {
    chosen.push(...left.sort((a, b) => worth(b) - worth(a)).splice(0, 1));
  }
  return chosen;
}

function decline(outcome: TurnAnswer['outcome'], answer: string): TurnAnswer {
  return { outcome, answer, facts: [] };
}

function isAnswered({ outcome }: Turn): boolean {
  return outcome === 'answered';
}

function wording(question: string): string {
  return identifiers(question).join(' ').toLowerCase();
}
