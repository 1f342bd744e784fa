import { compareText, groupBy } from '../../base/collections.js';
import { GUESSABLE, UNFAIR_FLAGS } from '../schema/flags.js';
import { oneOfEach, withOrigins } from './families.js';
import { type QueuedTask, queueUp, type SplitTask, slowness } from './queue.js';
import { compareKeys, rank } from './rank.js';
import { HARD_SHARE, type SplitSettings } from './settings.js';

export type SplitName = 'lite' | 'fast' | 'full' | 'hard' | 'train' | 'test';

export interface Split {
  name: SplitName;
  /** Sorted. */
  ids: string[];
  /** How many of them are there only because too few tasks were free of overlaps. */
  repeats: number;
}

/** The same tasks and settings give the same splits, in whatever order the tasks come. */
export function chooseSplits(tasks: readonly SplitTask[], settings: SplitSettings): Split[] {
  const { seed, holdout } = settings;
  const full = withOrigins(tasks)
    .filter(({ decision, superseded_by }) => decision?.decision !== 'reject' && !superseded_by)
    .sort((a, b) => compareText(a.id, b.id));
  const trusted = full.filter((task) => openFlags(task).every((flag) => flag === GUESSABLE));

  const queues = byRepository(oneOfEach(trusted, tasks, seed)).map((own) =>
    queueUp(own, seed, settings.fast),
  );
  const fast = takeInTurns(queues, { size: settings.fast, seed, rounds: slowness });
  const inFast = new Set(fast);
  const remaining = queues.map((queue) => queue.filter((queued) => inFast.has(queued)));
  const lite = takeInTurns(remaining, { size: settings.lite, seed, rounds: () => 1 });

  const fromQueue = (name: SplitName, members: readonly QueuedTask[]): Split => ({
    name,
    ids: members.map(({ task }) => task.id).sort(),
    repeats: members.filter(({ repeats }) => repeats).length,
  });
  const whole = (name: SplitName, members: readonly SplitTask[]): Split => ({
    name,
    ids: members.map(({ id }) => id),
    repeats: 0,
  });
  const splits = [fromQueue('lite', lite), fromQueue('fast', fast), whole('full', full)];
  if (settings.hard !== undefined || tasks.some(({ calibration }) => calibration))
    splits.push(
      whole(
        'hard',
        full.filter((task) => isHard(task, settings.hard ?? HARD_SHARE)),
      ),
    );
  if (holdout === null) return splits;

  const heldOut = holdOut(full, holdout, seed);
  const train = full.filter(({ repository }) => !heldOut.has(repository));
  const test = full.filter(({ repository }) => heldOut.has(repository));
  return [...splits, whole('train', train), whole('test', test)];
}

/** The flags that no curator has accepted. */
function openFlags({ flags, decision }: SplitTask): readonly string[] {
  return decision?.decision === 'accept' ? [] : flags;
}

/** Each setup is judged alone, so that failures from a vague statement cannot hide success from a full one. */
function isHard(task: SplitTask, share: number): boolean {
  if (!task.calibration || task.flags.includes(GUESSABLE)) return false;
  if (openFlags(task).some((flag) => UNFAIR_FLAGS.includes(flag))) return false;
  return task.calibration.setups.every(({ resolved, attempts }) => resolved / attempts <= share);
}

function byRepository(tasks: readonly SplitTask[]): SplitTask[][] {
  return [...groupBy(tasks, ({ repository }) => repository).values()];
}

interface Turns {
  size: number;
  seed: number;
  /** How many rounds a repository waits after giving this task. */
  rounds(task: SplitTask): number;
}

/** A task's round depends on its own repository alone, so a new repository displaces only as many as it adds. */
function takeInTurns(queues: readonly QueuedTask[][], { size, seed, rounds }: Turns): QueuedTask[] {
  const turns = queues.flatMap((queue) => {
    let round = 0;
    return queue.map((queued) => {
      const { task, repeats } = queued;
      const key = [Number(repeats), round, slowness(task), rank(seed, task.repository)];
      round += rounds(task);
      return { queued, key };
    });
  });
  turns.sort((a, b) => compareKeys(a.key, b.key));
  return turns.slice(0, size).map(({ queued }) => queued);
}

/** Repositories in seeded order, each taken if it brings `test` nearer its share. Each side gets at least one. */
function holdOut(tasks: readonly SplitTask[], share: number, seed: number): Set<string> {
  const repositories = [...groupBy(tasks, ({ repository }) => repository)].sort(
    ([a], [b]) => rank(seed, a) - rank(seed, b),
  );
  const held = new Set<string>();
  let lacking = share * tasks.length;
  for (const [name, { length }] of repositories) {
    if (length >= 2 * lacking || held.size === repositories.length - 1) continue;
    held.add(name);
    lacking -= length;
  }
  if (held.size > 0 || repositories.length < 2) return held;
  const [smallest] = repositories.reduce((least, next) => (next[1].length < least[1].length ? next : least));
  return new Set([smallest]);
}
