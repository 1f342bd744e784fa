import type { Codebase, DefinitionId } from '../../../extractors/seam/codebase.js';
import type { Project } from '../../../extractors/seam/project.js';
import type { FileNotes, Mention, Quotable } from '../../../extractors/seam/study.js';
import type { Tree } from '../../../tree/tree.js';
import { longBodies } from '../../gates/leak.js';
import type { Checked } from '../../graph/file-subjects.js';
import { isCallable, type Node } from '../../graph/graph.js';

/** What statements and their gates need to know of a repository, found once. */
export interface SourceNotes {
  /** A definition's own, not those of its members. */
  mentionsOf(node: Node): Mention[];
  guardsOf(node: Node): Quotable[];
  /** A constant's value, if it holds nothing but literals. */
  dataOf(node: Node): Quotable[];
  checkedBy: Checked;
  /** The installed file that holds a function's body too. */
  installedCopies: ReadonlyMap<DefinitionId, string>;
}

export async function readSourceNotes(
  project: Project,
  source: Tree,
  codebase: Codebase,
): Promise<SourceNotes> {
  const definitions = [...codebase.definitions.values()];
  const files = new Set(definitions.map(({ file }) => file));
  const notes = await project.study(new Map([...source].filter(([file]) => files.has(file))));
  const functions = definitions.filter((each) => each.role === 'source' && isCallable(each));
  const bodies = longBodies(
    codebase,
    functions.map(({ id }) => id),
  );

  function within<T extends { line: number }>(pick: (notes: FileNotes) => T[]): (node: Node) => T[] {
    const known = new Map<Node, T[]>();
    return (node) => {
      const inFile = notes.get(node.file);
      const own = known.get(node) ?? (inFile ? pick(inFile).filter(({ line }) => isOwnLine(node, line)) : []);
      known.set(node, own);
      return own;
    };
  }
  const mentionsOf = within(({ mentions }) => mentions);
  return {
    guardsOf: within(({ guards }) => guards),
    dataOf: within(({ data }) => data),
    mentionsOf,
    checkedBy: ({ node }) =>
      new Set((node ? mentionsOf(node) : []).flatMap(({ kind, value }) => (kind === 'checked' ? value : []))),
    installedCopies: await project.findInstalledCopies(bodies),
  };
}

export function isOwnLine(node: Node, line: number): boolean {
  const covers = ({ lines }: Node): boolean => lines.some(([first, last]) => first <= line && line <= last);
  return covers(node) && !node.members.some(covers);
}

export function valuesOf(mentions: readonly Mention[], kind: Mention['kind']): Set<string> {
  return new Set(mentions.flatMap((mention) => (mention.kind === kind ? mention.value : [])));
}
