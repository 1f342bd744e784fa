import { groupBy } from '../../../base/collections.js';
import type { NewName, Rewriter } from '../../../extractors/seam/rewriter.js';
import type { Analysis } from '../../analyse/analysis.js';
import { type Graph, isCallable, type Node, withBases, withHolders } from '../../graph/graph.js';
import { splitName } from '../../graph/words.js';
import type { Verified } from '../../verify/run-gates.js';
import { inCaseOf, leadingWord, pluralOf, respelt, withOtherVerb } from '../words/thesaurus.js';

/** Parameters that say what a function works on: these, and any plural. */
const SUBJECT = /^(data|file|iterable|message|path|sequence|stream|string|url|value|[a-z]{3,}[^su]s)$/;
/** The last word of a base class that says what its subclasses are. */
const ROLE = /^(adapter|command|field|filter|form|model|node|schema|token|type|view|widget|[a-z]{3,}[eo]r)$/;

export interface Namer {
  rewriter: Rewriter;
  /** The names that the code has already. */
  taken: ReadonlySet<string>;
  seed: number;
}

/**
 * Chooses other names for a feature's interface. Each keeps its nouns, since parameters, messages and prose go on using
 * them. A name that something else imposes or shares stays.
 */
export function chooseNames(
  { graph, subjects, source, notes }: Analysis,
  { candidate, required }: Verified,
  { rewriter, taken, seed }: Namer,
  project: string | undefined,
): NewName[] {
  const namesakes = groupBy(graph.nodes.values(), ({ ownName }) => ownName);
  const fileNames = new Set([...source.keys()].flatMap((path) => path.replace(/\.\w+$/, '').split('/')));
  const isCommand = (node: Node): boolean => subjects.entryPoints.get(node)?.kind === 'command';
  // A word that the source has as a text too may be what the definition is registered under.
  const texts = new Set(
    [...graph.nodes.values()]
      .flatMap((node) => (node.role === 'source' ? notes.mentionsOf(node) : []))
      .flatMap(({ kind, value }) => (kind === 'text' ? value : [])),
  );
  const canRename = (node: Node): boolean =>
    !node.implicit &&
    node.visibility !== 'private' &&
    !withHolders(node).some(isCommand) &&
    !fileNames.has(node.ownName) &&
    !(/^\p{Ll}+$/u.test(node.ownName) && texts.has(node.ownName)) &&
    !rewriter.isReserved(node.ownName, Boolean(node.holder)) &&
    // A method that nothing calls by name is a framework's.
    (!node.holder || (isCallable(node) && node.users.some(({ kind }) => kind !== 'observed'))) &&
    (namesakes.get(node.ownName) ?? []).every((other) =>
      Boolean(other.holder) === Boolean(node.holder) ? candidate.removed.has(other) : !isCompound(node),
    );

  const free = new Set([...required].filter(canRename));
  const staying = [...graph.nodes.values()].filter(
    (node) => node.role === 'source' && node.visibility !== 'private' && !free.has(node),
  );
  const stayingWords = new Set([...staying.flatMap(({ ownName }) => splitName(ownName)), ...texts]);
  const isUnused = (name: string, { holder }: Node): boolean =>
    !taken.has(name) && !rewriter.isReserved(name, Boolean(holder));
  const keepingVerb = [
    ...staying,
    ...[...free].filter((node) => !withOtherVerb(node.ownName, seed).some((name) => isUnused(name, node))),
  ];
  // A verb that its neighbours keep is the project's convention.
  const isConvention = ({ ownName, file, holder }: Node): boolean =>
    keepingVerb.some(
      (other) =>
        other.file === file && other.holder === holder && leadingWord(other.ownName) === leadingWord(ownName),
    );
  const classes = [...candidate.headline].filter(
    (node) => node.kind === 'class' && required.has(node) && !node.holder,
  );
  const longer = longerClassNames(classes, project);
  // Classes that belong together change together, or not at all.
  if (![...longer].every(([node, name]) => free.has(node) && isUnused(name, node))) longer.clear();

  const names: NewName[] = [];
  for (const node of free) {
    const from = node.ownName;
    const to = [
      longer.get(node) ?? [],
      isCallable(node) && !isConvention(node) ? withOtherVerb(from, seed) : [],
      isCompound(node) ? respelt(from, (word) => stayingWords.has(word)) : [],
      longerFunctionNames(graph, node),
    ]
      .flat()
      .find((name) => isUnused(name, node));
    if (to && !names.some((each) => each.from === from || each.to === to))
      names.push({ from, to, isMember: Boolean(node.holder) });
  }
  return names;
}

/** The words of the source's names, and of the feature's parameters. A synonym would read as something else. */
export function termsOf({ nodes, codebase }: Graph, removed: ReadonlySet<Node>): Set<string> {
  const names = [
    ...[...nodes.values()].flatMap(({ role, ownName }) => (role === 'source' ? ownName : [])),
    ...[...removed].filter(isCallable).flatMap(({ id }) => [...codebase.internals(id).parameters]),
  ];
  return new Set(names.flatMap(splitName).flatMap((word) => [word, pluralOf(word), word.replace(/s$/, '')]));
}

function isCompound({ ownName }: Node): boolean {
  return splitName(ownName).length > 1;
}

/** A function of one word also says what it takes. */
function longerFunctionNames({ codebase }: Graph, node: Node): string[] {
  const { ownName, kind, id } = node;
  if (kind !== 'function' || isCompound(node)) return [];
  const [first = ''] = codebase.internals(id).parameters;
  const joined = /\p{Lu}/u.test(ownName) ? inCaseOf('Aa', first) : `_${first}`;
  return SUBJECT.test(first) && !ownName.toLowerCase().includes(first) ? [ownName + joined] : [];
}

/** Each class also says what kind of thing it is, as `Range` does in `RangeValidator`. A lone one may say whose it is. */
function longerClassNames(classes: readonly Node[], project: string | undefined): Map<Node, string> {
  const lastWord = ({ ownName }: Node): string => splitName(ownName).at(-1) ?? '';
  return new Map(
    classes.flatMap((node): [Node, string][] => {
      const [own = '', ...inherited] = [...withBases([node])].map(lastWord);
      if ([own, ...inherited].some((word) => /^(error|exception|warning)$/.test(word)) || own === 'mixin')
        return [];
      const role = inherited.findLast((word) => ROLE.test(word));
      if (role)
        return ROLE.test(own) && isCompound(node) ? [] : [[node, node.ownName + inCaseOf('Aa', role)]];
      const isAlone = classes.length === 1 && !node.users.some(({ kind }) => kind === 'inherits');
      return project && isAlone && !isCompound(node) ? [[node, inCaseOf('Aa', project) + node.ownName]] : [];
    }),
  );
}
