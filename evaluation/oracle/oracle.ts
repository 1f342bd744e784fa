import { UsageError } from '../../base/errors.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { Fact, SpecLevel } from '../../dataset/schema/fact.js';
import { LANGUAGES } from '../../extractors/registry.js';
import { answerQuestion, BUDGET, heldBack, questionToMatch } from './answer.js';
import { type Conversation, summarise } from './conversation.js';
import { fileLog, memoryLog } from './log.js';
import type { MatchWithModel } from './model-match.js';
import type { PersonaName } from './personas.js';

export interface OracleOptions {
  /** The file that keeps the conversation. Without one, it lasts as long as the oracle does. */
  log?: string;
  /** Defaults to the log's, then to `fuzzy-1`. */
  spec?: SpecLevel;
  /** False when the statement came without its signatures. Defaults to the log's, then to true. */
  interface?: boolean;
  /** Defaults to the log's, then to `neutral`. */
  persona?: PersonaName;
  /** A model that matches questions to facts. Where it fails, they are matched by their words. */
  model?: string;
  /** Its OpenAI-compatible server. Defaults to `OPENAI_BASE_URL`. */
  modelUrl?: string;
  /** Hears why the model failed. */
  onWarning?(message: string): void;
  signal?: AbortSignal;
}

export interface OracleAnswer {
  answer: string;
  facts: string[];
  questions_left: number;
}

/** Plays the person who asked for a task's feature. */
export interface Oracle {
  ask(question: string): Promise<OracleAnswer>;
  conversation(): Promise<Conversation>;
}

const SETTINGS = ['task', 'digest', 'spec', 'interface', 'persona'] as const;

export async function openOracle(dataset: Dataset, id: string, options: OracleOptions = {}): Promise<Oracle> {
  const task = await dataset.task(id);
  const { facts } = await dataset.taskFiles(task);
  const { vocabulary } = LANGUAGES[task.language].conventions;
  const { signal = new AbortController().signal } = options;
  const matchWithModel = await openMatcher(facts, options, signal);
  const log = options.log === undefined ? memoryLog() : await fileLog(options.log, signal);

  const resume = (stored: Conversation | undefined): Conversation => {
    const settings = {
      spec: options.spec ?? stored?.spec ?? 'fuzzy-1',
      interface: options.interface ?? stored?.interface ?? true,
      persona: options.persona ?? stored?.persona ?? 'neutral',
    };
    const fresh: Conversation = {
      format: 1,
      task: task.id,
      digest: task.digest,
      ...settings,
      summary: summarise([], heldBack(facts, settings)),
      turns: [],
    };
    if (stored === undefined) return fresh;
    const other = SETTINGS.find((key) => stored[key] !== fresh[key]);
    if (other === undefined) return stored;
    throw new UsageError(
      `${options.log} is the log of another conversation: its ${other} is ${stored[other]}, not ${fresh[other]}.\n` +
        'Give --log a new file.',
    );
  };
  const conversation = async (): Promise<Conversation> => resume(await log.read());
  // A server must refuse the wrong log when it starts, and not at the agent's first question.
  await conversation();

  return {
    conversation,
    async ask(question): Promise<OracleAnswer> {
      const { turns } = await log.update(async (stored) => {
        const before = resume(stored);
        const knowledge = { ...before, facts, vocabulary };
        const meant = questionToMatch(before.turns, question);
        const match = meant === undefined ? undefined : await matchWithModel?.(meant, before.turns);
        const turn = answerQuestion(knowledge, before.turns, question, match?.matching);
        const turns = [...before.turns, { ...turn, ...(match && { matched_by: match.matcher }) }];
        return { ...before, summary: summarise(turns, heldBack(facts, before)), turns };
      });
      const { answer = '', facts: quoted = [] } = turns.at(-1) ?? {};
      return { answer, facts: quoted, questions_left: Math.max(0, BUDGET - turns.length) };
    },
  };
}

/** The client library is loaded only for those who ask for a model. */
async function openMatcher(
  facts: readonly Fact[],
  { model, modelUrl, onWarning = () => {} }: OracleOptions,
  signal: AbortSignal,
): Promise<MatchWithModel | undefined> {
  if (model === undefined && modelUrl !== undefined)
    throw new UsageError('--model-url says where a model is. Add --model.');
  if (model === undefined) return undefined;
  const { modelMatcher } = await import('./model-match.js');
  return modelMatcher(facts, { model, baseUrl: modelUrl, signal }, onWarning);
}

/** An answer as an agent reads it. */
export function answerText({ answer, questions_left }: OracleAnswer): string {
  return `${answer}\n\nQuestions left: ${questions_left}`;
}
