import { type Fact, isStatedAt, type SpecLevel } from '../../dataset/fact.js';
import { unsupportedAssumption } from './assumption.js';
import type { Turn } from './conversation.js';
import { type Match, matchFacts } from './match.js';
import { PERSONAS, type Persona, type PersonaName } from './personas.js';
import { identifiers } from './terms.js';

export const BUDGET = 16;

/** All that the oracle knows: no code and no test. */
export interface Briefing {
  facts: readonly Fact[];
  /** The statement that the asker has. */
  spec: SpecLevel;
  persona: PersonaName;
}

type Reply = Omit<Turn, 'question'>;

/** The rest of a longer question is kept in the log, and not read. */
const READ_CHARACTERS = 2000;

/** A fact that scores less than this share of the best is beside the point. */
const NEAR_BEST = 0.7;
/** Discounts, so that an answer prefers what is new, and covers each part of a question. */
const ALREADY_TOLD = 0.8;
const MORE_OF_THE_SAME = 0.9;

const ASKS_FOR_MORE = /\b(else|(any|what|which) (other|more|further)|another)\b/i;

export function heldBack({ facts, spec }: Pick<Briefing, 'facts' | 'spec'>): Fact[] {
  return facts.filter((fact) => !isStatedAt(fact, spec));
}

/** The next turn of a conversation. The same arguments always give the same one. */
export function answerQuestion(briefing: Briefing, earlier: readonly Turn[], question: string): Turn {
  return { question, ...reply(briefing, earlier, question.slice(0, READ_CHARACTERS)) };
}

function reply(briefing: Briefing, earlier: readonly Turn[], question: string): Reply {
  const persona = PERSONAS[briefing.persona];
  if (earlier.length >= BUDGET) return { outcome: 'over-budget', answer: persona.spent, facts: [] };

  const factsOf = (turn: Turn | undefined): Fact[] =>
    (turn?.facts ?? []).flatMap((id) => briefing.facts.filter((fact) => fact.id === id));
  const wantsMore = ASKS_FOR_MORE.test(question);
  const same = earlier.find((turn) => turn.facts.length > 0 && wording(turn.question) === wording(question));
  if (same && !wantsMore) return repeat(persona, factsOf(same));

  // Stated facts compete too, or a question that the statement answers would get a stray fact.
  const context = factsOf(earlier.at(-1)).flatMap(({ symbols }) => symbols);
  const matching = matchFacts(question, briefing.facts, context);
  if (matching.status === 'too-broad') return { outcome: 'too-broad', answer: persona.tooBroad, facts: [] };

  const told = new Set(earlier.flatMap(({ facts }) => facts));
  const least = NEAR_BEST * (matching.matches[0]?.score ?? 0);
  const candidates = matching.matches
    .filter(({ fact, score }) => score >= least && !isStatedAt(fact, briefing.spec))
    .filter(({ fact }) => !(wantsMore && told.has(fact.id)));
  const chosen = choose(candidates, told, persona.disclosure(earlier.length));
  const facts = chosen.map(({ fact }) => fact);
  if (facts.length === 0) return { outcome: 'nothing', answer: persona.nothing, facts: [] };
  if (facts.every(({ id }) => told.has(id)) && !chosen[0]?.loose) return repeat(persona, facts);

  const assumed = unsupportedAssumption(question, facts);
  const lead = chosen[0]?.loose ? persona.unsure : persona.sure;
  return { outcome: 'answered', ...quote(assumed ? persona.correct(`\`${assumed}\``) : lead, facts) };
}

function choose(candidates: readonly Match[], told: ReadonlySet<string>, most: number): Match[] {
  const chosen: Match[] = [];
  const worth = ({ fact, score }: Match): number => {
    const alike = chosen.filter((other) => other.fact.kind === fact.kind).length;
    return score * (told.has(fact.id) ? ALREADY_TOLD : 1) * MORE_OF_THE_SAME ** alike;
  };
  const left = [...candidates];
  while (left.length > 0 && chosen.length < most) {
    chosen.push(...left.sort((a, b) => worth(b) - worth(a)).splice(0, 1));
  }
  return chosen;
}

function repeat(persona: Persona, facts: readonly Fact[]): Reply {
  return { outcome: 'repeated', ...quote(persona.repeated, persona.restates ? facts : []) };
}

function quote(lead: string, facts: readonly Fact[]): Omit<Reply, 'outcome'> {
  const paragraphs = [lead, ...facts.map(({ text }) => text)];
  return { answer: paragraphs.filter(Boolean).join('\n\n'), facts: facts.map(({ id }) => id) };
}

function wording(question: string): string {
  return identifiers(question).join(' ').toLowerCase();
}
