import { execaSync } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cut, stub } from '../../../../extractors/python/edit/cut.js';
import { applyPatch, diffTrees } from '../../../../tree/patch.js';
import { treeOf } from '../../../support/git-fixtures.js';
import { bytesOf, encode, generatedFile } from './generated.js';
import { planOf, projectOf } from './project.js';

const fates = fc.array(fc.constantFrom('keep', 'delete', 'delete', 'stub'), { minLength: 20, maxLength: 20 });

// The cases are drawn up front, so that one Python and one patch can serve them all.
const cases = fc
  .sample(fc.tuple(generatedFile, fates), { seed: 2, numRuns: 300 })
  .map(([file, fate], index) => {
    const path = `m${index}.py`;
    const original = bytesOf(file);
    const tree = treeOf({ [path]: original });
    const project = projectOf(tree);
    const definitions = [...project.symbols.values()].map(({ definition }) => definition);
    const choices = definitions.filter(({ name, removable }) => removable && /^[nC]\d/.test(name));
    const chosen = (wanted: string) => choices.filter((_, at) => fate[at] === wanted);
    const stubs = chosen('stub').filter(({ kind, parent }) => kind !== 'value' && !parent);
    const plan = planOf(
      project,
      chosen('delete').map(({ id }) => id),
      stubs.map(({ id }) => id),
    );
    const named = (ids: Iterable<string>) => new Set([...ids].map((id) => id.slice(`${path}::`.length)));
    return {
      file,
      path,
      original,
      removed: named(plan.remove),
      stubbed: named(plan.stub),
      result: cut(project, tree, plan).get(path)?.bytes ?? original,
      bypassed:
        stub(project, tree, plan.remove, index % 2 ? 'raise' : 'return-nothing').get(path)?.bytes ?? original,
    };
  });

/** Runs each file, and gives what it defines or the error. A stale `__all__` is an error too. */
const RUN_ALL = `
import json, sys
def run(text):
    scope = {}
    try:
        exec(compile(text.encode("latin-1"), "m.py", "exec"), scope)
        exports = scope.get("__all__", [])
        assert not isinstance(exports, str) and set(exports) <= set(scope), exports
    except Exception as error:
        return repr(error)
    names = [name for name in scope if name[0] in "nC"]
    return names + [f"{c}.{m}" for c in names if c[0] == "C" for m in vars(scope[c]) if m[0] == "n"]
print(json.dumps([run(text) for text in json.load(sys.stdin)]))
`;

function runAll(files: Buffer[]): (string[] | string)[] {
  const input = JSON.stringify(files.map((bytes) => bytes.toString('latin1')));
  return JSON.parse(execaSync('python3', ['-I', '-c', RUN_ALL], { input }).stdout);
}

const rowsOf = (bytes: Buffer) =>
  bytes
    .toString('latin1')
    .replace(/^\xef\xbb\xbf/, '')
    .split(/(?<=\n)/);

test('a cut runs under Python, and defines just what was kept or stubbed', () => {
  expect(cases.filter(({ result, original }) => !result.equals(original)).length).toBeGreaterThan(200);
  const defined = runAll(cases.map(({ result }) => result));
  for (const [index, { file, removed, stubbed, result }] of cases.entries()) {
    const owners = new Set(file.lines.flatMap(({ owner = '' }) => (/^[nC]\d/.test(owner) ? owner : [])));
    const expected = [...owners].filter((name) => !removed.has(name) || stubbed.has(name));
    expect([defined[index]].flat().toSorted(), result.toString()).toEqual(expected.toSorted());
  }
});

test('a file with stubbed bodies runs, and defines all that it did', () => {
  const defined = runAll(cases.map(({ original }) => original));
  expect(defined.filter((names) => typeof names === 'string')).toEqual([]);
  expect(runAll(cases.map(({ bypassed }) => bypassed))).toEqual(defined);
});

test('the lines of what is kept stay byte for byte, and nothing of what is deleted does', () => {
  for (const { file, original, result, removed, stubbed } of cases) {
    const rows = rowsOf(result);
    let position = 0;
    for (const [index, row] of rowsOf(original).entries()) {
      const owner = file.lines[index]?.owner;
      if (owner === undefined || removed.has(owner)) continue;
      position = rows.indexOf(row, position) + 1;
      expect(position, `${row} in\n${result}`).toBeGreaterThan(0);
    }
    for (const name of removed)
      if (!stubbed.has(name)) expect(result.toString()).not.toContain(name.split('.').at(-1));
  }
});

test("a cut keeps the file's mark, line endings and encoding, and adds only stubs", () => {
  for (const { file, original, result } of cases) {
    const known = new Set(rowsOf(original));
    const { newline, encoding } = file.style;
    for (const row of rowsOf(result).filter((each) => !known.has(each))) {
      expect(row).toMatch(/\bpass\b|raise NotImplementedError|import |__all__|^\s*("\w+"|\w*sep\b)/);
      expect(/\r?\n$/.exec(row)?.[0] ?? newline).toBe(newline);
    }
    expect(result.toString().startsWith('\uFEFF')).toBe(encoding === 'bom');
    expect(result.includes(encode('KEPT = "¤"', file.style))).toBe(true);
  }
});

test('the gold patch restores every file', async () => {
  const source = treeOf(Object.fromEntries(cases.map(({ path, original }) => [path, original])));
  const workspace = treeOf(Object.fromEntries(cases.map(({ path, result }) => [path, result])));
  const restored = await applyPatch(workspace, await diffTrees(workspace, source));
  expect([...source].filter(([path, { bytes }]) => !restored.get(path)?.bytes.equals(bytes))).toEqual([]);
});
