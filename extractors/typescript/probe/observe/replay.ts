import { type Answer, type Change, changeLiteral } from '../protocol/observations.js';
import type { Trail } from './trail.js';
import { describeError, show } from './values.js';

// Bound now, because a project's set-up may fake the time.
const [wait, stopWaiting, soon, now] = [setTimeout, clearTimeout, setImmediate, process.hrtime.bigint];

const MAX_WAIT_MS = 2000;
/** A script that takes longer is not worth several more runs. */
const SLOW_NANOSECONDS = 400_000_000n;
const MAX_TRIES = 8;
const MAX_LOGGED = 8;

/** What the code of a script calls. `observe/replay-files.ts` writes that code. */
export interface Steps {
  literal(value: string | number): string | number;
  /** Stands in for `console`. */
  console: { log(...values: unknown[]): void };
  /** Ends a step that is no question. */
  done(): Promise<void>;
  /** The value comes in a list, so that a promise is not awaited by the way. */
  ask(question: () => Promise<[unknown]>, variables: () => Record<string, unknown>): Promise<void>;
}

export type Script = (steps: Steps) => Promise<void>;

/** Runs a script as far as its answers can be shown. */
export async function replay(script: Script, change: Change, trail: Trail): Promise<Answer[]> {
  const answers: Answer[] = [];
  let [moment, logged]: [number, (string | undefined)[]] = [trail.now, []];
  let hasEnded = false;

  async function end(value: string | undefined, error: string): Promise<void> {
    // Callbacks that the step has set off belong to it.
    await new Promise((resolve) => soon(resolve));
    if (hasEnded || value === undefined || logged.includes(undefined) || logged.length > MAX_LOGGED)
      throw new Error('The script ends here.');
    answers.push({ value, error, logged: logged as string[], probes: trail.since(moment) });
    [moment, logged] = [trail.now, []];
  }
  const thrown = (error: unknown): string => Object.values(describeError(error)).filter(Boolean).join(': ');

  const steps: Steps = {
    literal: (value) => changeLiteral(value, change),
    console: { log: (value) => void logged.push(show(value)) },
    done: () => end('', ''),
    ask: (question, variables) =>
      question().then(
        ([value]) => {
          (value as Promise<unknown> | undefined)?.catch?.(() => {});
          const names = Object.entries(variables()).map(([name, each]) => [each, name] as const);
          return end(show(value, new Map(names)), '');
        },
        (error) => end('', thrown(error)),
      ),
  };

  const { exit } = process;
  let timer: NodeJS.Timeout | undefined;
  process.exit = () => {
    hasEnded = true;
    throw new Error('The script tried to exit.');
  };
  await Promise.race([
    script(steps).catch(() => {}),
    new Promise((resolve) => (timer = wait(resolve, MAX_WAIT_MS))),
  ]);
  stopWaiting(timer);
  process.exit = exit;
  hasEnded = true;
  return answers;
}

/** Runs a script as it is, and then with as many other inputs as leave its course the same. */
export async function* replayAndVary(
  script: Script,
  options: Record<string, string[]>,
  trail: Trail,
): AsyncGenerator<{ change: Change; answers: Answer[] }> {
  const start = now();
  const original = await replay(script, {}, trail);
  yield { change: {}, answers: original };
  const choices = Object.entries(options);
  const probes = original.flatMap((answer) => answer.probes);
  if (choices.length === 0 || probes.length === 0 || now() - start > SLOW_NANOSECONDS) return;

  let best: { change: Change; answers: Answer[] } | undefined;
  async function holds(change: Change): Promise<boolean> {
    const answers = await replay(script, change, trail);
    const ran = new Set(answers.flatMap((answer) => answer.probes));
    const isAlike = verdictsOf(answers) === verdictsOf(original) && probes.every((probe) => ran.has(probe));
    if (isAlike) best = { change, answers };
    return isAlike;
  }

  if (!(await holds(Object.fromEntries(choices.map(([token, [first = token]]) => [token, first]))))) {
    const tries = choices.flatMap(([token, others]) => others.map((other, rank) => ({ token, other, rank })));
    for (const { token, other } of tries.sort((a, b) => a.rank - b.rank).slice(0, MAX_TRIES))
      if (!best || !Object.hasOwn(best.change, token)) await holds({ ...best?.change, [token]: other });
  }
  if (best) yield best;
}

/** What other inputs must not change: each yes, no and nothing, and each error's type. */
function verdictsOf(answers: readonly Answer[]): string {
  const verdict = (value: string): string =>
    /^(true|false|null|undefined|NaN|\[\]|\{\}|'')$/.exec(value)?.[0] ?? '';
  return answers
    .map(({ value, error, logged }) => [verdict(value), error.split(':')[0], ...logged.map(verdict)])
    .join(';');
}
