import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addTo } from '../../../../base/collections.js';
import type { Job } from '../protocol/job.js';
import type { Hits } from '../protocol/messages.js';

/** Turns the numbers of the probes that ran into the files `calls-0` and `lines`. */
export function writeHits({ probes, output }: Job, path: string): void {
  if (!existsSync(path)) return;
  const ran = new Map<string, Set<number>>();
  const fixturesOf = new Map<string, string[]>();
  for (const hits of readFileSync(path, 'utf8').split('\n').flatMap(parse)) {
    if ('probes' in hits) addTo(ran, hits.owner, hits.probes);
    else fixturesOf.set(hits.owner, hits.fixtures);
  }
  for (const [test, fixtures] of fixturesOf)
    addTo(
      ran,
      test,
      fixtures.flatMap((fixture) => [...(ran.get(fixture) ?? [])]),
    );
  const save = (name: string, events: object[]): void =>
    writeFileSync(join(output, name), events.map((event) => `${JSON.stringify(event)}\n`).join(''));

  const functions = probes.flatMap((probe) =>
    'name' in probe ? [[probe.file, probe.line, probe.name, probe.column]] : [],
  );
  if (functions.length > 0) {
    const owners = Object.fromEntries([...ran].map(([owner, numbers]) => [owner, [...numbers]]));
    save('calls-0', [{ event: 'ran', functions, calls: [], owners }]);
    return;
  }
  const linesOf = (number: number): [string, number][] => {
    const probe = probes[number];
    return probe && 'lines' in probe ? probe.lines.map((line) => [probe.file, line]) : [];
  };
  save(
    'lines',
    [...ran].map(([owner, numbers]) => ({
      test: owner.startsWith('test:') ? owner.slice('test:'.length) : null,
      lines: [...numbers].flatMap(linesOf),
    })),
  );
}

/** A killed process may leave half a line. */
function parse(line: string): Hits[] {
  try {
    return [JSON.parse(line) as Hits];
  } catch {
    return [];
  }
}
