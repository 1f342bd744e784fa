import { sum } from '../../base/collections.js';
import { allEnded } from '../../execution/context.js';
import type { InSlot } from '../../execution/slots.js';
import type { OnCount, TestRun, TestRunner, TimeLimits } from '../../extractors/seam/test-run.js';
import type { Tree } from '../../tree/tree.js';
import { joinShards, planShards, type Shard, weightOf } from './shards.js';

export interface ShardedTrace {
  tests: TestRunner;
  tree: Tree;
  limits: TimeLimits;
  inSlot: InSlot;
  onCount?: OnCount;
}

/** Traces the tests that `listing` found. Each shard is a run of its own, and so is remembered by itself. */
export async function traceShards(listing: TestRun, trace: ShardedTrace): Promise<TestRun> {
  const { tests, tree, limits, inSlot, onCount } = trace;
  const shards = planShards(listing.collected);
  const runs = new Map<Shard, TestRun>();
  const counts = new Map<Shard, number>();
  let isLost = false;

  async function run(shard: Shard): Promise<void> {
    if (isLost) return;
    const count = (done: number): void => {
      counts.set(shard, Math.min(done, shard.cases));
      onCount?.(sum(counts.values()), listing.collected.length);
    };
    const request = { limits, trace: true, only: shard.functions, onlyListed: true, onCount: count };
    const result = await tests.run(tree, request);
    runs.set(shard, result);
    if (result.status === 'finished') count(shard.cases);
    else isLost = true;
  }

  // The longest go first, so that the cores end together.
  const queue = shards.toSorted((a, b) => weightOf(b) - weightOf(a));
  await allEnded(queue.map((shard) => inSlot(() => run(shard), true)));
  // Some suites start only as a whole.
  if ([...runs.values()].some(({ status }) => status === 'crashed'))
    return inSlot(() => tests.run(tree, { limits, trace: true, onCount }), true);
  return joinShards(
    listing,
    shards.flatMap((shard) => runs.get(shard) ?? []),
  );
}
