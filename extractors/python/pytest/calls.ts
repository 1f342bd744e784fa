import { z } from 'zod';
import { addTo } from '../../../base/collections.js';
import type { Tree } from '../../../tree/tree.js';
import type { Calls, CodeLocation } from '../../seam/test-run.js';
import { readEvents } from '../sandbox/probe.js';

const eventSchema = z.discriminatedUnion('event', [
  z.object({
    event: z.literal('ran'),
    /** Each process numbers functions in the order in which it first lists them. */
    functions: z.array(z.tuple([z.string(), z.number(), z.string()])),
    calls: z.array(z.tuple([z.number(), z.number()])),
    owners: z.record(z.string(), z.array(z.number())),
  }),
  z.object({ event: z.literal('uses'), owner: z.string(), fixtures: z.array(z.string()) }),
  z.object({ event: z.literal('incomplete'), owner: z.string() }),
]);

export function noCalls(): Calls {
  return {
    byTest: new Map(),
    byImport: new Map(),
    outsideTests: new Set(),
    pairs: [],
    incomplete: new Set(),
  };
}

/** Adds what one pytest process and its children recorded. */
export function readCalls(output: Tree, into: Calls): void {
  const ran = new Map<string, Set<CodeLocation>>();
  const fixturesOf = new Map<string, string[]>();
  const incomplete = new Set<string>();

  for (const [name, file] of output) {
    if (!name.startsWith('calls-')) continue;
    const functions: CodeLocation[] = [];
    for (const event of readEvents(file, eventSchema)) {
      if (event.event === 'uses') fixturesOf.set(event.owner, event.fixtures);
      if (event.event === 'incomplete') incomplete.add(event.owner);
      if (event.event !== 'ran') continue;
      for (const [file, line, name] of event.functions) functions.push({ file, line, name });
      for (const [owner, numbers] of Object.entries(event.owners)) {
        addTo(
          ran,
          owner,
          numbers.flatMap((number) => functions[number] ?? []),
        );
      }
      for (const [from, to] of event.calls) {
        const [caller, callee] = [functions[from], functions[to]];
        if (caller && callee) into.pairs.push([caller, callee]);
      }
    }
  }

  for (const [test, fixtures] of fixturesOf) {
    for (const fixture of fixtures) addTo(ran, test, ran.get(fixture) ?? []);
    if (fixtures.some((fixture) => incomplete.has(fixture))) incomplete.add(test);
  }
  for (const owner of incomplete) {
    if (owner.startsWith('test:')) into.incomplete.add(nameOf(owner));
  }
  for (const [owner, functions] of ran) {
    if (owner.startsWith('test:')) into.byTest.set(nameOf(owner), functions);
    if (owner.startsWith('import:')) addTo(into.byImport, nameOf(owner), functions);
    if (owner === 'session') for (const location of functions) into.outsideTests.add(location);
  }
}

function nameOf(owner: string): string {
  return owner.slice(owner.indexOf(':') + 1);
}
