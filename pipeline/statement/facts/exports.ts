import { groupBy } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import type { Export } from '../../../extractors/seam/codebase.js';
import type { Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';

/** A sentence, and what it is about. */
export type Told = [nodes: Node[], text: string];

interface Exported extends Export {
  node: Node;
}

/** What the file of some definitions exports of them, as in "The file exports them." */
export function tellOwnExports(evidence: FeatureEvidence, nodes: readonly Node[]): string | undefined {
  const own = exportsOf(evidence, nodes).filter(({ file, node }) => file === node.file);
  if (own.length === 0) return undefined;
  const isAll = own.length === nodes.length && own.every(isByName);
  const isOnly = nodes.length === 1;
  return `The file exports ${isAll ? (isOnly ? 'it' : 'them') : listOf(own, isOnly)}.`;
}

/** The other files that pass them on, and the names under which a package offers new files. */
export function tellOtherExports(evidence: FeatureEvidence, nodes: readonly Node[]): Told[] {
  const { graph, workspace } = evidence;
  const others = exportsOf(evidence, nodes).filter(({ file, node }) => file !== node.file);
  const byFile = [...groupBy(others, ({ file }) => file)].map(([file, group]) => {
    const isAll = nodes.length > 2 && group.length === nodes.length && group.every(isByName);
    return { file, nodes: group.map(({ node }) => node), what: isAll ? 'all of them' : listOf(group, false) };
  });
  const passedOn = [...groupBy(byFile, ({ what }) => what)].map(
    ([what, group]): Told => [
      group[0].nodes,
      `${inWords(group.map(({ file }) => codeSpan(file)))} must also export ${what}.`,
    ],
  );
  const offered = [...groupBy(nodes, ({ file }) => file)].flatMap(([file, inFile]): Told[] => {
    const offer = workspace.has(file) ? undefined : graph.codebase.outlineFile(file).offeredAs;
    return offer
      ? [[inFile, `${codeSpan(offer.by)} must offer ${codeSpan(file)} as ${codeSpan(offer.name)}.`]]
      : [];
  });
  return [...passedOn, ...offered];
}

function exportsOf({ graph }: FeatureEvidence, nodes: readonly Node[]): Exported[] {
  return nodes.flatMap((node) =>
    (graph.codebase.outline(node.id).exports ?? []).map((each) => ({ ...each, node })),
  );
}

function isByName({ as, node }: Exported): boolean {
  return as === node.name;
}

function listOf(exported: readonly Exported[], isKnown: boolean): string {
  return inWords(
    [...groupBy(exported, ({ node }) => node)].map(([node, ways]) => {
      const name = isKnown ? 'it' : codeSpan(node.name);
      const others = ways
        .filter((each) => !isByName(each))
        .map(({ as }) => `as ${as === 'default' ? 'its default' : codeSpan(as)}`);
      if (others.length === 0 && exported.every(isByName)) return name;
      return `${name} ${inWords([...(ways.some(isByName) ? ['by name'] : []), ...others])}`;
    }),
  );
}
