import { sum } from '../../base/collections.js';
import { codeSpan } from '../../base/markdown.js';
import type { Gate } from '../../dataset/schema/task.js';
import type { CodeToken } from '../../extractors/seam/codebase.js';
import { lineAt, type Piece, piecesOf } from './markdown-pieces.js';
import { plainWords } from './public-text.js';
import {
  MIN_LOGIC_TOKENS,
  type SecretExpression,
  type SecretName,
  type Secrets,
  significant,
} from './secrets.js';

export interface Violation {
  kind: SecretName['kind'] | 'expression' | 'comment';
  /** In the Markdown, from 1. */
  line: number;
  /** As the Markdown has it. */
  text: string;
  /** Quotes the text, and says what to do instead. */
  message: string;
}

/** A piece of a statement, read as code. */
interface Passage extends Piece {
  tokens: CodeToken[];
  /** The variables to which the statement's examples give values. */
  own: ReadonlySet<string>;
}

interface Match {
  expression: SecretExpression;
  start: number;
  end: number;
}

/** An example may take a step or two that the reference takes too. With this many tokens, it is the reference. */
const MIN_COPIED_TOKENS = 25;
/** A shorter comment, or a shorter part of a long one, is repeated by chance. */
const MIN_COMMENT_WORDS = 5;
const MIN_EXCERPT_WORDS = 8;
const MAX_EVIDENCE = 20;

/** Cannot be everyday English. */
const LOOKS_LIKE_CODE = /_|\p{Ll}\p{Lu}/u;
const COMPARISON = /^[-+*=!<>]=+$/;

const OUTSIDE = 'Say what a caller gives and gets instead';

/** Checks that no statement holds anything from inside the reference. `specs` is Markdown by spec level. */
export function judgeBlackBox(secrets: Secrets, specs: Readonly<Record<string, string>>): Gate {
  // The levels are nested, so the longest has every violation that the others have, unless someone edited them.
  const violations = Object.entries(specs)
    .sort(([, a], [, b]) => b.length - a.length)
    .flatMap(([level, text]) => findViolations(secrets, text).map((violation) => ({ level, ...violation })))
    .filter(({ level, text }, _, all) => all.find((other) => other.text === text)?.level === level);
  const evidence = { private_names: secrets.privateNames };
  const [first] = violations;
  if (!first)
    return {
      status: 'passed',
      summary: 'no statement holds a name, an expression or a comment from inside the reference',
      ...evidence,
    };
  return {
    status: 'failed',
    summary: `specs/${first.level}.md, line ${first.line}: ${first.message}`,
    violations: violations.slice(0, MAX_EVIDENCE),
    ...evidence,
  };
}

/** What a piece of Markdown gives away, by line. Facts that pass one by one also pass together. */
export function findViolations(secrets: Secrets, markdown: string): Violation[] {
  const { codebase } = secrets;
  const own = new Set<string>();
  const passages = piecesOf(markdown, codebase.conventions).map((piece): Passage => {
    const tokens = significant(codebase.tokenize(piece.text));
    if (isExample(piece)) for (const { binds, text } of tokens) if (binds) own.add(text);
    return { ...piece, tokens, own };
  });
  const found = [
    ...passages.flatMap((passage) => codeViolations(secrets, passage)),
    ...quotedComments(secrets, markdown),
  ];
  const distinct = new Map(found.map((violation) => [`${violation.line} ${violation.text}`, violation]));
  return [...distinct.values()].sort((a, b) => a.line - b.line);
}

function isExample({ kind }: Piece): boolean {
  return kind === 'code' || kind === 'session';
}

function codeViolations(secrets: Secrets, passage: Passage): Violation[] {
  const lineOf = (position: number): number => passage.line + lineAt(passage.text, position) - 1;
  const matches = quotedExpressions(secrets, passage);
  const expressions = matches.map(({ expression, start, end }): Violation => {
    const text = passage.text.slice(start, end).replace(/\s*\n\s*/g, ' ');
    return { kind: 'expression', line: lineOf(start), text, message: explain(text, expression) };
  });
  const names = passage.tokens.flatMap((token, index): Violation[] => {
    const { text, start } = token;
    const name = secrets.names.get(text);
    const isReported = matches.some((match) => match.start <= start && start < match.end);
    if (!name || isReported || !revealsName(secrets, passage, index, name)) return [];
    const message =
      name.kind === 'local'
        ? `${codeSpan(text)} is a variable inside ${codeSpan(name.owner)}. Say in plain words what the value is, or name the parameter or attribute that it comes from.`
        : `${codeSpan(text)} is private to the reference, and a solution need not have it. Leave the name out, and say what a caller sees of its effect.`;
    return [{ kind: name.kind, line: lineOf(start), text, message }];
  });
  // A template is a literal, and so is a field that only names its value. Any other field is code.
  const inFields = passage.tokens.flatMap(({ fields = [], start }) =>
    fields.flatMap((text) => {
      const tokens = significant(secrets.codebase.tokenize(text));
      const isLabel = tokens.length === 1 && !LOOKS_LIKE_CODE.test(text);
      return isLabel ? [] : codeViolations(secrets, { ...passage, text, tokens, line: lineOf(start) });
    }),
  );
  return [...expressions, ...names, ...inFields];
}

function explain(text: string, { kind, owner, locals: [local], isQuotable }: SecretExpression): string {
  const quote = `${codeSpan(text)} ${isQuotable ? 'holds' : 'is'} code from ${codeSpan(owner)}`;
  if (local)
    return `${quote}, with its variable ${codeSpan(local)}. ${OUTSIDE}, in words or with an example.`;
  return kind === 'condition'
    ? `${quote}, and a quoted condition must have under ${MIN_LOGIC_TOKENS} tokens. Say in words when it holds.`
    : `${quote}. ${OUTSIDE}, in words or with an example.`;
}

function revealsName(
  { known }: Secrets,
  { kind, tokens, own }: Passage,
  index: number,
  name: SecretName,
): boolean {
  const token = tokens[index];
  if (!token || token.kind === 'text' || kind === 'output') return false;
  const { text } = token;
  const looksLikeCode = LOOKS_LIKE_CODE.test(text);
  const isAlone = kind === 'span' && tokens.length === 1;
  if (name.kind === 'private') {
    const isUsed = isAlone || token.kind === 'member' || tokens[index + 1]?.text === '(';
    const isOwn = token.kind === 'variable' && own.has(text) && !isUsed;
    return (looksLikeCode || (kind !== 'prose' && isUsed)) && !isOwn && !known.hasName(text);
  }
  if (token.kind !== 'variable' || own.has(text)) return false;
  const isCompared = [tokens[index - 1], tokens[index + 1]].some(
    (next) => next?.kind === 'symbol' && COMPARISON.test(next.text),
  );
  if (isAlone || isCompared) return !known.offersName(text);
  return looksLikeCode && !known.hasName(text);
}

function quotedExpressions({ expressions, known }: Secrets, passage: Passage): Match[] {
  const { tokens, kind } = passage;
  const isLong = kind === 'span' && tokens.length >= MIN_LOGIC_TOKENS;
  const matches: Match[] = [];
  for (const [index, { text, start, kind: tokenKind }] of tokens.entries()) {
    if (tokenKind === 'member' || start < (matches.at(-1)?.end ?? 0)) continue;
    const expression = expressions
      .get(text)
      ?.find(
        (each) =>
          (isLong || !each.isQuotable) &&
          each.tokens.every((token, offset) => isSame(token, tokens[index + offset])) &&
          ((kind !== 'prose' && kind !== 'output') || cannotBeProse(each)),
      );
    if (expression?.isQuotable) matches.push({ expression, start: 0, end: passage.text.length });
    else if (expression)
      matches.push({ expression, start, end: tokens[index + expression.tokens.length - 1]?.end ?? start });
  }
  const secret = matches.filter(({ expression }) => !known.hasCode(expression.tokens));
  const steps = secret.filter(({ expression }) => expression.kind !== 'data');
  const isCopy =
    sum([...new Set(steps.map(({ expression }) => expression))].map((each) => each.tokens.length)) >=
    MIN_COPIED_TOKENS;
  return isCopy ? secret : secret.filter(({ expression }) => !isOwnStep(passage, expression));
}

function isSame(token: CodeToken, other: CodeToken | undefined): boolean {
  return token.text === other?.text && (token.kind === 'text') === (other.kind === 'text');
}

/** `not found`, `size - 1` and `name (default)` are English too. */
function cannotBeProse({ tokens }: SecretExpression): boolean {
  const symbols = tokens.filter(({ kind }) => kind === 'symbol');
  return (
    symbols.some(({ text }) => /[=*+%[]/.test(text)) ||
    (symbols.length > 1 && tokens.length > 4) ||
    tokens.length >= MIN_LOGIC_TOKENS
  );
}

/** An example's variables are its own, whatever the reference calls its. Only a session computes with them. */
function isOwnStep(passage: Passage, { kind, locals }: SecretExpression): boolean {
  if (passage.kind === 'session') return kind === 'data' || locals.every((name) => passage.own.has(name));
  const isOwn = locals.every((name) => passage.own.has(name)) && (locals.length > 0 || isExample(passage));
  return isOwn && (kind === 'data' || kind === 'access');
}

function quotedComments({ comments, known }: Secrets, markdown: string): Violation[] {
  const words = markdown
    .split('\n')
    .flatMap((line, index) => plainWords(line).map((word) => ({ word, line: index + 1 })));
  const said = ` ${words.map(({ word }) => word).join(' ')} `;
  const reported = new Set<number>();
  return comments.flatMap(({ owner, text: comment }): Violation[] => {
    const all = plainWords(comment);
    const size = Math.min(all.length, MIN_EXCERPT_WORDS);
    const excerpt = all
      .map((_, start) => all.slice(start, start + size))
      .find(
        (some) =>
          some.length === size &&
          isSentence(some) &&
          said.includes(` ${some.join(' ')} `) &&
          !known.hasPhrase(some),
      );
    if (!excerpt) return [];
    const text = excerpt.join(' ');
    const line = words[plainWords(said.slice(0, said.indexOf(` ${text} `))).length]?.line ?? 1;
    if (reported.has(line)) return [];
    reported.add(line);
    const message = `“${text}” is from a comment inside ${codeSpan(owner)}. If a caller can see what it describes, say that in your own words; otherwise leave it out.`;
    return [{ kind: 'comment', line, text, message }];
  });
}

/** A comment that shows a sample value, such as a date, is data. */
function isSentence(words: readonly string[]): boolean {
  return words.filter((word) => !/\d/.test(word)).length >= MIN_COMMENT_WORDS;
}
