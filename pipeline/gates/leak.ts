import { unique } from '../../base/collections.js';
import type { TaskTrees } from '../../dataset/files/task-trees.js';
import type { Gate } from '../../dataset/schema/task.js';
import type { Codebase, DefinitionId } from '../../extractors/seam/codebase.js';
import { type Tree, textFile } from '../../tree/tree.js';
import { type Copy, findCopy, significantLines } from './copies.js';

export interface HiddenCode {
  codebase: Codebase;
  /** The removed functions. */
  functions: readonly DefinitionId[];
  /** The hidden test functions. */
  tests: readonly DefinitionId[];
  /** The removed templates. */
  templates?: readonly { file: string; content: string }[];
}

export interface Reachable {
  /** The workspace's only commit holds exactly these files, so its git objects need no search. */
  workspace: Tree;
  specs: Readonly<Record<string, string>>;
  installedCopies: ReadonlyMap<DefinitionId, string>;
}

/** Shorter bodies are alike by chance. */
const MIN_BODY_LINES = 5;

export function longBodies(
  codebase: Codebase,
  functions: readonly DefinitionId[],
): Map<DefinitionId, string[]> {
  const bodies = functions.map((id): [DefinitionId, string[]] => [id, codebase.body(id)]);
  const counts = (line: string): boolean => !codebase.conventions.closingLine?.test(line);
  return new Map(bodies.filter(([, body]) => body.filter(counts).length >= MIN_BODY_LINES));
}

/** Looks for the solution and the hidden tests in all that an agent can read. */
export function judgeLeak(
  { codebase, functions, tests, templates = [] }: HiddenCode,
  reachable: Reachable,
): { gate: Gate; flags: string[] } {
  const statements = Object.entries(reachable.specs).map(
    ([level, text]) => [`specs/${level}.md`, textFile(text)] as const,
  );
  const files = new Map([...reachable.workspace, ...statements]);
  const bodies = longBodies(codebase, functions);
  const copies = [
    ...[...bodies].map(([name, body]) => ({ name, copy: findCopy(body, files, codebase.conventions) })),
    ...templates.map(({ file, content }) => ({
      name: file,
      copy: findTemplateCopy(codebase, content, files),
    })),
  ].flatMap(({ name, copy }) => (copy ? { name, ...copy } : []));
  const testCopies = tests.flatMap((name) => {
    const copy = findCopy(wholeTest(codebase, name), files, codebase.conventions);
    return copy?.isExact ? { name, ...copy } : [];
  });

  const evidence = ({ name, path }: { name: string; path: string }): object => ({ name, path });
  const exact = [...copies.filter(({ isExact }) => isExact), ...testCopies];
  const [first] = exact;
  if (first) {
    return {
      gate: {
        status: 'failed',
        summary: `${first.path} has a copy of ${first.name}`,
        copies: exact.map(evidence),
      },
      flags: [],
    };
  }
  const near = [...copies, ...findPacked(codebase, functions, reachable.workspace)].map(evidence);
  const installed = [...bodies.keys()].flatMap((name) => {
    const path = reachable.installedCopies.get(name);
    return path === undefined ? [] : { name, path };
  });
  return {
    gate: {
      status: 'passed',
      summary: `none of ${bodies.size} function bodies and ${tests.length} tests is in the workspace or a statement`,
      bodies: bodies.size,
      tests: tests.length,
      near_copies: near,
      environment_copies: installed,
    },
    flags: [...(near.length > 0 ? ['near-copy'] : []), ...(installed.length > 0 ? ['env-copy'] : [])],
  };
}

export function findTemplateCopy({ conventions }: Codebase, content: string, files: Tree): Copy | undefined {
  const lines = significantLines(content, conventions);
  return lines.length >= MIN_BODY_LINES ? findCopy(lines, files, conventions) : undefined;
}

/** The templates that a stored task's gold patch brings. */
export function templatesBrought(
  { conventions }: Codebase,
  { withTests, solved }: TaskTrees,
): HiddenCode['templates'] {
  return [...solved]
    .filter(([file]) => !withTests.has(file) && conventions.templates?.isTemplate(file))
    .map(([file, { bytes }]) => ({ file, content: bytes.toString() }));
}

/** With its header, since other tests may take the same steps with other fixtures or parameters. */
function wholeTest(codebase: Codebase, test: DefinitionId): string[] {
  const header = codebase.outline(test).signatures.join('\n');
  return [...significantLines(header, codebase.conventions), ...codebase.body(test)];
}

/** Bytecode and archives cannot be read here, but they spell out the names of the files that they hold. */
function findPacked(
  codebase: Codebase,
  functions: readonly DefinitionId[],
  workspace: Tree,
): { name: string; path: string }[] {
  const binaries = [...workspace].filter(([, { bytes }]) => bytes.subarray(0, 8000).includes(0));
  const files = unique(functions.flatMap((id) => codebase.definitions.get(id)?.file ?? []));
  return files.flatMap((name) => {
    const tail = name.split('/').slice(-2).join('/');
    return binaries.filter(([, { bytes }]) => bytes.includes(tail)).map(([path]) => ({ name, path }));
  });
}
