import { groupBy, unique } from '../../../base/collections.js';
import { functionOfTest } from '../../../dataset/schema/test-id.js';
import type { Tree } from '../../../tree/tree.js';
import type { ObserveRequest } from '../../seam/observation.js';
import { GLOBALS } from '../instrument/globals.js';
import { atStart } from '../instrument/probes.js';
import { SourceFile } from '../instrument/source-file.js';
import { findTestCalls } from '../instrument/test-calls.js';
import type { Seen } from '../probe/protocol/observations.js';
import { callbackOf, fillHoles, holesOf, type Script, scriptsOf } from './scripts.js';
import type { Import } from './surroundings.js';
import { type ParsedScript, parseScript } from './variation.js';

const MAX_SCRIPTS = 300;
/** In characters. */
const MAX_SCRIPT = 1200;

/** The scripts of the tests that may become examples. */
export function readOpenings(tree: Tree, { openings, hidden }: ObserveRequest): Script[] {
  const hiddenNames = groupBy(
    hidden.map((id) => id.split('::')),
    ([path = '']) => stemOf(path),
  );
  /** Whether the reader lacks a helper of another file. */
  function isHidden({ file, member }: Import, { steps }: Script): boolean {
    const names = (hiddenNames.get(stemOf(file ?? '')) ?? []).map(
      ([, name = '']) => name.split('.').at(-1) ?? '',
    );
    if (member !== undefined) return names.includes(member);
    const words = new Set(['default', ...steps.flatMap(({ code }) => code.match(/[\w$]+/g) ?? [])]);
    return names.some((name) => words.has(name));
  }

  const wanted = new Set(openings.map(({ id }) => id));
  return unique(openings.map(({ file }) => file))
    .flatMap((path) => {
      const original = tree.get(path);
      const file = original && SourceFile.open(path, original);
      const calls = file ? findTestCalls(path, file.text, file.program) : [];
      return calls.flatMap((call) =>
        file && call.kind === 'test' && wanted.has(call.id) ? scriptsOf(file, call, calls) : [],
      );
    })
    .filter((script) => !script.imports.some((each) => isHidden(each, script)));
}

function stemOf(path: string): string {
  return path.replace(/(\/index)?(\.[cm]?[jt]sx?)?$/, '');
}

/** Has each test that is fed from a table report the values of its case. */
export function captureCases(file: SourceFile, scripts: readonly Script[]): void {
  for (const call of findTestCalls(file.path, file.text, file.program)) {
    const holes = unique(scripts.flatMap((script) => (script.test === call.id ? holesOf(script) : [])));
    const callback = callbackOf(call);
    const readers = holes.map((hole) => `${JSON.stringify(hole)}:()=>${hole.replace(/\s*\n\s*/g, '')}`);
    if (callback && holes.length > 0)
      atStart(file, callback, `${GLOBALS.observed}.capture({${readers.join()}})`);
  }
}

/** Gives a script for each case of a table. Where there are too many, each test keeps its first ones. */
export function completeScripts(scripts: readonly Script[], events: readonly Seen[]): ParsedScript[] {
  const cases = groupBy(
    events.filter((each) => each.event === 'case'),
    ({ test }) => functionOfTest(test),
  );
  const filled = scripts.flatMap((script) =>
    holesOf(script).length === 0
      ? script
      : (cases.get(script.test) ?? []).flatMap(({ values }) => fillHoles(script, values) ?? []),
  );
  const textOf = ({ steps }: Script): string => steps.map(({ code }) => code).join('\n');
  const distinct = [...groupBy(filled, textOf)].flatMap(([text, [first]]) =>
    text.length <= MAX_SCRIPT ? first : [],
  );
  return [...groupBy(distinct, ({ test }) => test).values()]
    .flatMap((group) => group.map((script, rank) => ({ script, rank })))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_SCRIPTS)
    .flatMap(({ script }) => parseScript(script) ?? []);
}
