import { fingerprint } from '../../base/fingerprint.js';
import { Memo } from '../../base/memo.js';
import { type Correction, parseReply } from '../../execution/model/prompt.js';
import { addTokens, NO_TOKENS, type Tokens } from '../../execution/model/tokens.js';
import type { Reviser, Revision } from '../revise/reviser.js';
import { type Answer, answerSchema, entriesOf } from './answer.js';
import { showNotes } from './briefing.js';
import { type Fault, findFaults } from './faults.js';
import { INSTRUCTIONS, objectionTo } from './instructions.js';
import type { Material } from './material.js';
import type { Writer } from './writer.js';

/** One task's share of the work. */
export interface Commission {
  writer: Writer;
  material: Material;
  check: Reviser['check'];
  /** Ask even where an answer is cached. */
  force: boolean;
}

type Verdict = { status: 'accepted'; revision: Revision } | { status: 'refused'; problems: string[] };

/** `tries` is 0 for an answer from the cache. */
export type Result = { tries: number; tokens: Tokens } & (
  | { status: 'accepted'; revision: Revision }
  | { status: 'failed'; cause: string }
);

const MOST_TRIES = 3;
const PROBLEMS_TOLD = 40;
const QUOTED_CHARACTERS = 50;

/** Asks until an answer passes. Only that one is cached, so a task that failed gets new tries the next time. */
export async function askForRevision(commission: Commission): Promise<Result> {
  const { writer, material, force } = commission;
  const { goldPatch, testsPatch } = material.files;
  const answers = new Memo(fingerprint('answers'), force);
  const key = [writer.identity, INSTRUCTIONS, `${goldPatch}`, `${testsPatch}`, showNotes(material)];
  const cached = await answers.recall<string>(key);
  const known = typeof cached === 'string' ? judge(cached, commission) : undefined;
  if (known?.status === 'accepted') return { ...known, tries: 0, tokens: NO_TOKENS };

  const corrections: Correction[] = [];
  let tokens = NO_TOKENS;
  for (let tries = 1; ; tries++) {
    const writing = await writer.write(material, corrections);
    tokens = addTokens(tokens, writing.tokens);
    if (writing.status === 'failed') return { ...writing, tries, tokens };
    const verdict = judge(writing.text, commission);
    if (verdict.status === 'accepted') {
      await answers.keep(key, writing.text);
      return { ...verdict, tries, tokens };
    }
    if (tries === MOST_TRIES) {
      const cause = `${tries} answers were refused. In the last: ${verdict.problems[0]?.replace(/\.$/, '')}`;
      return { status: 'failed', cause, tries, tokens };
    }
    corrections.push({
      answer: writing.text,
      objection: objectionTo(verdict.problems.slice(0, PROBLEMS_TOLD)),
    });
  }
}

function judge(text: string, { writer, material, check }: Commission): Verdict {
  const reply = parseReply(text, answerSchema);
  if (reply.status === 'failed')
    return { status: 'refused', problems: [`${reply.cause.replace(/^its/, 'The')}.`] };
  const { answer } = reply;
  const entries = entriesOf(answer, material);
  const revision = {
    by: writer.by,
    title: answer.title,
    drafts: entries.map(({ index: _, ...draft }) => draft),
  };
  const faults = [
    ...findFaults(answer, entries, material),
    ...check(revision).map(({ gate, message, draft = -1 }) => ({
      index: entries[draft]?.index,
      message: `${message} (gate ${gate})`,
    })),
  ];
  if (faults.length === 0) return { status: 'accepted', revision };
  return { status: 'refused', problems: faults.map((fault) => describeFault(fault, answer)) };
}

function describeFault({ index = -1, message }: Fault, answer: Answer): string {
  const fact = answer.facts[index];
  if (!fact) return message;
  const start = 'keep' in fact ? `keep ${fact.keep}` : [...fact.text].slice(0, QUOTED_CHARACTERS).join('');
  return `Fact ${index + 1} (${JSON.stringify(start)}): ${message}`;
}
