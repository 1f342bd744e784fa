import { addTo, groupBy, sum } from '../../base/collections.js';
import { fileOfTest, functionOfTest, type TestId } from '../../dataset/schema/test-id.js';
import { resultOf, type SuiteSize, type TestRun } from '../../extractors/seam/test-run.js';

/** A part of a suite that is traced in a sandbox of its own. */
export interface Shard {
  functions: string[];
  cases: number;
}

/** Each shard pays for a start of the runner, and for the fixtures that all tests share. */
const SHARD: SuiteSize = { functions: 200, cases: 4000 };
const MOST_SHARDS = 32;

/**
 * Divides a suite by its ids alone, so that every machine makes the same shards. A file stays whole, since its
 * tests may rely on one another, unless it has more cases than a shard.
 */
export function planShards(collected: readonly TestId[]): Shard[] {
  const pieces = [...groupBy(collected, fileOfTest).values()].flatMap((tests) => {
    const functions = [...groupBy(tests, functionOfTest)].map(
      ([id, { length }]): Shard => ({ functions: [id], cases: length }),
    );
    return tests.length > SHARD.cases ? functions : joined(functions);
  });
  const full = Math.max(1, sum(pieces.map(weightOf)) / MOST_SHARDS);
  const shards: Shard[] = [];
  for (const piece of pieces) {
    const last = shards.at(-1);
    if (last && weightOf(last) + weightOf(piece) <= full) {
      last.functions.push(...piece.functions);
      last.cases += piece.cases;
    } else shards.push(piece);
  }
  return shards;
}

/** A guess at its time, for want of timings. */
export function weightOf({ functions, cases }: Shard): number {
  return Math.max(functions.length / SHARD.functions, cases / SHARD.cases);
}

function joined(shards: readonly Shard[]): Shard {
  return {
    functions: shards.flatMap(({ functions }) => functions),
    cases: sum(shards.map(({ cases }) => cases)),
  };
}

/** The run that one process would have made: what the listing loaded, and what the shards ran. */
export function joinShards(listing: TestRun, shards: readonly TestRun[]): TestRun {
  const runs = [listing, ...shards];
  const results = new Map(shards.flatMap((run) => [...run.results]));
  const byImport: TestRun['calls']['byImport'] = new Map();
  for (const { calls } of runs) for (const [file, ran] of calls.byImport) addTo(byImport, file, ran);

  // An id may differ from one process to the next, and a file may load only after others have.
  const ran = groupBy(results.keys(), functionOfTest);
  const unloading = shards.filter(({ uncollected }) => uncollected.size > 0);
  const collected = [...groupBy(listing.collected, functionOfTest)].flatMap(([id, cases]) => {
    const own = ran.get(id);
    if (own && shards.every(({ status }) => status === 'finished')) return own;
    const cause = unloading.map((run) => resultOf(run, id)).find(Boolean);
    if (cause) for (const test of cases) results.set(test, { ...cause, lostTests: undefined });
    return cases;
  });
  const { status, problem } = shards.find((run) => run.status !== 'finished') ?? listing;
  return {
    ...{ ...listing, status, problem, collected, results },
    calls: {
      byTest: new Map(shards.flatMap(({ calls }) => [...calls.byTest])),
      byImport,
      outsideTests: new Set(runs.flatMap(({ calls }) => [...calls.outsideTests])),
      pairs: runs.flatMap(({ calls }) => calls.pairs),
      incomplete: new Set(shards.flatMap(({ calls }) => [...calls.incomplete])),
    },
    log: runs.map(({ log }) => log).join(''),
    seconds: sum(shards.map(({ seconds }) => seconds)),
  };
}
