import { STATUS_CODES } from 'node:http';
import { join as joinWords, quote } from 'shlex';
import { z } from 'zod';
import { groupBy, unique } from '../../../base/collections.js';
import { compactJson } from '../../../base/json.js';
import { codeBlock, codeSpan, inWords } from '../../../base/markdown.js';
import type { Example } from '../../seam/observation.js';
import {
  type Answered,
  asPlainQuestion,
  transcribe,
  withAnswersInPlace,
  withVisibleControls,
} from './sessions.js';

const text = z.string();
const table = z.record(text, text).default({});
const requestSchema = z.object({
  kind: z.literal('request'),
  request: text,
  sent_headers: table,
  sent: text,
  status: z.int(),
  type: text.default(''),
  headers: table,
  body: text,
  runs_feature: z.boolean().optional(),
});
const commandSchema = z.object({
  kind: z.literal('command'),
  variables: table,
  program: text,
  words: z.array(text),
  input: text,
  output: text,
  status: z.int(),
  runs_feature: z.boolean().optional(),
});

export const partSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('code'), code: text, output: text, runs_feature: z.boolean() }),
  requestSchema,
  commandSchema,
  // The feature sent it. With `tells_answer`, no code says what a fake server answered.
  z.object({
    kind: z.literal('sent'),
    exchange: z.union([requestSchema, commandSchema]),
    tells_answer: z.boolean(),
  }),
  // Of an answer that is too long to show.
  z.object({ kind: z.literal('has'), text, is_there: z.boolean() }),
]);

export type Part = z.infer<typeof partSchema>;
type PartOf<Kind extends Part['kind']> = Extract<Part, { kind: Kind }>;

/** So much code still reads as a part of a sentence. */
const INLINE = { statements: 3, characters: 140 };
/** What a framework gives unless it is told otherwise. */
const USUAL_TYPES = ['application/json', 'text/html'];
const ASSIGNED = /^([\w, ]+) = /;
const LONG_RUN = /((\S)\2{7})\2{72,}/g;

/** Commands as a console shows them, requests as they go over the wire, and the rest as a session. */
export function writeScenario(
  parts: readonly Part[],
): Pick<Example, 'given' | 'after' | 'transcript' | 'steps' | 'asides'> {
  const opensExchange = isExchange(parts.find((part) => part.kind !== 'code' || part.output));
  const start = parts.findIndex(
    (part) => part.kind !== 'code' || part.output || (part.runs_feature && !opensExchange),
  );
  const opening = ofKind('code', parts.slice(0, start)).map(({ code }) => code);
  const isShort = isInline(opening) && !opening.some((code) => /^[\w., ]+ = |^with /.test(code));
  // A session has room for its own set-up.
  const setUp = isShort || opensExchange ? opening : [];
  const variables = new Set(
    ofKind('code', parts).flatMap(({ code }) => ASSIGNED.exec(code)?.[1]?.split(', ') ?? []),
  );
  const pieces = runsOf(withSentAsComments(parts.slice(setUp.length))).map((run) =>
    writeRun(run, opensExchange, variables),
  );
  const answers = unique(ofKind('sent', parts).flatMap(writeAnswer));
  const clauses = [
    answers.length > 0 && `if ${inWords(answers)}`,
    setUp.length > 0 && `after ${isShort ? inWords(setUp.map(codeSpan)) : 'this set-up'}`,
  ];
  const given = clauses.filter(Boolean).join(', and ');
  return {
    ...(given && { given: withVisibleControls(given) }),
    ...(isShort && setUp.length > 0 && { after: setUp.map(withVisibleControls) }),
    transcript: withVisibleControls(
      [...(isShort || !opensExchange ? [] : [codeBlock(setUp.join('\n'), 'python')]), ...pieces].join('\n\n'),
    ),
    steps: opensExchange ? 0 : ofKind('code', parts).length - setUp.length,
    asides: [...ofKind('request', parts), ...ofKind('command', parts)].filter((part) => !part.runs_feature)
      .length,
  };
}

/** So that a session stays in one piece. A lone request that only fetches a given answer is told with that. */
function withSentAsComments(parts: readonly Part[]): Part[] {
  const kept: Part[] = [];
  const isLone = ofKind('sent', parts).length === 1;
  for (const part of parts) {
    const last = kept.at(-1);
    if (part.kind === 'sent' && isLone && writeAnswer(part).length > 0 && dataOf(part) === '') continue;
    if (part.kind !== 'sent' || last?.kind !== 'code') kept.push(part);
    else {
      const comment = `# ${writeSent(part, (text) => text)}`;
      const isAlone = !last.code.includes('\n') && !last.code.includes('  # ');
      kept.splice(-1, 1, { ...last, code: last.code + (isAlone ? '  ' : '\n') + comment });
    }
  }
  return kept;
}

function writeRun(run: readonly Part[], followsExchange: boolean, variables: ReadonlySet<string>): string {
  const [first] = run;
  if (first?.kind === 'command')
    return codeBlock(ofKind('command', run).map(writeCommand).join('\n'), 'console');
  if (first?.kind === 'request')
    return codeBlock(
      withMethodsTogether(withoutRepeats(ofKind('request', run).map(writeRequest))).join('\n\n'),
      'http',
    );
  if (first?.kind === 'sent')
    return `That ${inWords(ofKind('sent', run).map((part) => writeSent(part, codeSpan)))}.`;
  if (first?.kind === 'has') return writeContents(ofKind('has', run));
  const steps = ofKind('code', run).map(asPlainQuestion).map(withAnswersInPlace);
  const session = codeBlock(transcribe(steps.map(withNonePrinted)), 'pycon');
  if (!followsExchange) return session;
  // In a sentence, the example's own variable would read as a name that the solution must have.
  const isPlainLook = ({ code, output }: Answered): boolean =>
    output !== '' && !code.match(/(?<![\w.'"])\w+/g)?.some((name) => variables.has(name));
  const areLooks = steps.every(isPlainLook) && isInline(steps.map(({ code, output }) => code + output));
  return areLooks
    ? `Then ${inWords(steps.map(({ code, output }) => `${codeSpan(code)} is ${codeSpan(output)}`))}.`
    : `Then:\n\n${session}`;
}

/** A session shows no `None` by itself. */
function withNonePrinted({ code, output }: Answered): Answered {
  const isSilent = output === 'None' && !/^print\(|\n/.test(code);
  return { code: isSilent ? code.replace(/^.*?(?= {2}# |$)/, 'print($&)') : code, output };
}

function writeCommand(command: PartOf<'command'>): string {
  const status = command.status === 0 ? '' : `$ echo $?\n${command.status}`;
  return [`$ ${commandLineOf(command)}`, command.output.replace(/\n+$/, ''), status]
    .filter(Boolean)
    .join('\n');
}

function commandLineOf({ variables, program, words, input }: PartOf<'command'>): string {
  const typed = input ? [`printf ${quote(JSON.stringify(input).slice(1, -1).replaceAll('%', '%%'))} |`] : [];
  const set = Object.entries(variables).map(([name, value]) => `${name}=${quote(value)}`);
  return [...typed, ...set, joinWords([program, ...words])].join(' ');
}

function writeRequest({
  request,
  sent_headers,
  sent,
  status,
  type,
  headers,
  body,
}: PartOf<'request'>): string {
  const hasType =
    body &&
    type &&
    !USUAL_TYPES.includes(type) &&
    !Object.keys(headers).some((name) => /^content-type$/i.test(name));
  const answer = writeMessage(
    `${status} ${STATUS_CODES[status] ?? ''}`.trim(),
    { ...(hasType && { 'Content-Type': type }), ...headers },
    body,
  );
  return `${writeMessage(request, sent_headers, sent)}\n\n${answer}`;
}

function writeMessage(start: string, headers: Record<string, string>, body: string): string {
  const head = [start, ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`)];
  const content = compactJson(body).replace(LONG_RUN, '$1…');
  return [head.join('\n'), content].filter(Boolean).join(head.length > 1 ? '\n\n' : '\n');
}

/** Fetching the same things twice in a row shows nothing new, unless a later answer turns on how often that was done. */
function withoutRepeats(exchanges: readonly string[]): string[] {
  const requestOf = (exchange: string): string => exchange.split('\n\n', 1).join();
  const kept: string[] = [];
  for (const [at, exchange] of exchanges.entries()) {
    kept.push(exchange);
    const isSettled = (each: string): boolean =>
      each.startsWith('GET ') &&
      exchanges.slice(at).every((later) => later === each || requestOf(later) !== requestOf(each));
    const isRepeat = (size: number): boolean =>
      kept.slice(-size).every((each, place) => isSettled(each) && each === kept.at(place - 2 * size));
    kept.length -= [1, 2].find(isRepeat) ?? 0;
  }
  return kept;
}

/** Requests in a row that differ only in their method, and get the same answer, are shown once. */
function withMethodsTogether(exchanges: readonly string[]): string[] {
  const restOf = (exchange = ''): string => exchange.replace(/^\w+/, '');
  const runs: string[][] = [];
  for (const exchange of exchanges) {
    const last = runs.at(-1);
    if (last && restOf(last[0]) === restOf(exchange) && !last.includes(exchange)) last.push(exchange);
    else runs.push([exchange]);
  }
  // Two may be a change and a look at its effect.
  return runs.flatMap(([first = '', ...others]) => {
    const methods = others.map((each) => each.replace(/ .*/s, ''));
    return methods.length > 1 ? `# The same with ${inWords(methods)}\n${first}` : [first, ...others];
  });
}

function writeSent(part: PartOf<'sent'>, asCode: (text: string) => string): string {
  if (part.exchange.kind === 'command') return `runs ${asCode(onOneLine(commandLineOf(part.exchange)))}`;
  return `sends ${asCode(part.exchange.request)}${dataOf(part) && ` with ${asCode(dataOf(part))}`}`;
}

function dataOf({ exchange }: PartOf<'sent'>): string {
  return exchange.kind === 'request' ? onOneLine(compactJson(exchange.sent)) : '';
}

/** What a fake server gave, unless that is a bare success. */
function writeAnswer({ exchange, tells_answer }: PartOf<'sent'>): string[] {
  if (exchange.kind === 'command' || !tells_answer) return [];
  const body = onOneLine(compactJson(exchange.body)).replace(/^\{\}$/, '');
  const answer = [exchange.status !== 200 && `${exchange.status}`, body && codeSpan(body)].filter(Boolean);
  return answer.length > 0 ? [`${codeSpan(exchange.request)} gives ${answer.join(' with ')}`] : [];
}

function onOneLine(text: string): string {
  return text.replaceAll('\n', '\\n');
}

function writeContents(parts: readonly PartOf<'has'>[]): string {
  const clauses = [...groupBy(parts, ({ is_there }) => is_there)].map(
    ([isThere, own]) =>
      `${isThere ? 'contains' : 'leaves out'} ${inWords(own.map(({ text }) => codeSpan(text.replace(/\s+/g, ' ').trim())))}`,
  );
  return `The answer ${clauses.join(', and ')}.`;
}

function isInline(statements: readonly string[]): boolean {
  const code = statements.join('');
  return statements.length <= INLINE.statements && code.length <= INLINE.characters && !code.includes('\n');
}

function isExchange(part: Part | undefined): boolean {
  return part?.kind === 'request' || part?.kind === 'command';
}

function ofKind<Kind extends Part['kind']>(kind: Kind, parts: readonly Part[]): PartOf<Kind>[] {
  return parts.filter((part): part is PartOf<Kind> => part.kind === kind);
}

function runsOf(parts: readonly Part[]): Part[][] {
  let run = 0;
  const runs = groupBy(parts.entries(), ([place, { kind }]) =>
    kind === parts[place - 1]?.kind ? run : ++run,
  );
  return [...runs.values()].map((own) => own.map(([, part]) => part));
}
