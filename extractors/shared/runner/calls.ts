import { addTo } from '../../../base/collections.js';
import type { Tree } from '../../../tree/tree.js';
import { type Calls, type CodeLocation, type Coverage, emptyRun } from '../../seam/test-run.js';
import { callEvent, lineEvent, readEvents } from './events.js';

export function noCalls(): Calls {
  return emptyRun().calls;
}

/** Adds what one test process and its children recorded. */
export function readCalls(output: Tree, into: Calls): void {
  const ran = new Map<string, Set<CodeLocation>>();
  const fixturesOf = new Map<string, string[]>();
  const incomplete = new Set<string>();

  for (const [name, file] of output) {
    if (!name.startsWith('calls-')) continue;
    const functions: CodeLocation[] = [];
    for (const event of readEvents(file, callEvent)) {
      if (event.event === 'uses') fixturesOf.set(event.owner, event.fixtures);
      if (event.event === 'incomplete') incomplete.add(event.owner);
      if (event.event !== 'ran') continue;
      for (const [file, line, name, column] of event.functions)
        functions.push(column === undefined ? { file, line, name } : { file, line, name, column });
      for (const [owner, numbers] of Object.entries(event.owners)) {
        const called = numbers.flatMap((number) => functions[number] ?? []);
        addTo(ran, owner, called);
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

/** Adds the watched lines that one test process ran. */
export function readLines(output: Tree, into: Coverage): void {
  for (const { test, lines } of readEvents(output.get('lines'), lineEvent)) {
    for (const [file, line] of lines) {
      const byLine = into.get(file) ?? new Map();
      addTo(byLine, line, test === null ? [] : [test]);
      into.set(file, byLine);
    }
  }
}

function nameOf(owner: string): string {
  return owner.slice(owner.indexOf(':') + 1);
}
