import { posix } from 'node:path';
import { closure, groupBy } from '../../../base/collections.js';
import type { NewName, Rewriter } from '../../../extractors/seam/rewriter.js';
import type { Analysis } from '../../analyse/analysis.js';
import { isCallable, type Node, withHolders } from '../../graph/graph.js';
import { splitName } from '../../graph/words.js';
import type { Verified } from '../../verify/run-gates.js';
import { inCaseOf, otherNames } from '../words/thesaurus.js';

/** Parameters that say what a function works on. */
const SUBJECT =
  /^(data|file|func|items|iterable|lines|message|name|path|sequence|stream|string|text|url|value)$/;

/** So many classes that end in one word make it a term of the project. */
const FAMILY = 4;

export interface Namer {
  rewriter: Rewriter;
  /** The names that the code has already. */
  taken: ReadonlySet<string>;
  seed: number;
}

/** Chooses other names for a feature's interface. A name that something else imposes or shares stays. */
export function chooseNames(
  { graph, subjects, source, notes }: Analysis,
  { candidate, required }: Verified,
  { rewriter, taken, seed }: Namer,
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

  // A word that several of the feature's names share changes in all of them. One that others have too stays, if it can.
  const own = [...required].flatMap(({ ownName }) => splitName(ownName));
  const frequency = (word: string): number =>
    subjects.frequency(subjects.keywords(word)[0] ?? word) - 2 * own.filter((each) => each === word).length;
  const terms = termsOf(graph, candidate.removed);
  const names: NewName[] = [];
  for (const node of [...required].filter(canRename).sort((a, b) => a.ownName.length - b.ownName.length)) {
    const from = node.ownName;
    const options = [
      ...otherNames(from, {
        seed,
        frequency,
        isAction: isCallable(node),
        isFixed: (word) => terms.has(word),
      }),
      ...longerNames(graph, node),
    ];
    // The word that most earlier names were given is used again.
    const chosen = names.flatMap((each) =>
      splitName(each.to).filter((word) => !splitName(each.from).includes(word)),
    );
    const precedents = (name: string): number =>
      chosen.filter((word) => splitName(name).includes(word)).length;
    const to = options
      .sort((a, b) => precedents(b) - precedents(a))
      .find(
        (name) =>
          !taken.has(name) &&
          !rewriter.isReserved(name, Boolean(node.holder)) &&
          !names.some((each) => each.to === name),
      );
    if (to && !names.some((each) => each.from === from))
      names.push({ from, to, isMember: Boolean(node.holder) });
  }
  return names;
}

/**
 * What a class that stays calls itself, as `schema` for `UserSchema`, and what a family of the feature's own does.
 * A synonym would read as something else.
 */
export function termsOf({ nodes }: Analysis['graph'], removed: ReadonlySet<Node>): Set<string> {
  const classes = [...nodes.values()].filter(({ role, kind }) => role === 'source' && kind === 'class');
  return new Set(
    [...groupBy(classes, ({ ownName }) => splitName(ownName).at(-1))]
      .filter(([, family]) => family.length >= FAMILY || family.some((node) => !removed.has(node)))
      .flatMap(([word]) => (word ? [word, `${word}s`] : [])),
  );
}

function isNoun(word: string): boolean {
  return otherNames(word, { seed: 0 }).length > 0;
}

function isCompound({ ownName }: Node): boolean {
  return splitName(ownName).length > 1;
}

/** Where no word has a synonym: a class also says what kind of thing it is, and a function what it takes. */
function longerNames({ codebase }: Analysis['graph'], node: Node): string[] {
  const { ownName, kind, file } = node;
  const isNew = (word: string): boolean => word.length > 2 && !ownName.toLowerCase().includes(word);
  if (kind === 'function' && !isCompound(node)) {
    const [first = ''] = codebase.internals(node.id).parameters;
    const joined = /\p{Lu}/u.test(ownName) ? inCaseOf('Aa', first) : `_${first}`;
    return SUBJECT.test(first) && isNew(first) ? [ownName + joined] : [];
  }
  if (kind !== 'class' || /(Error|Exception|Warning)$/.test(ownName)) return [];
  const lineage = closure([node], ({ uses }) =>
    uses.flatMap((link) => (link.kind === 'inherits' ? link.node : [])),
  );
  const bases = [...lineage]
    .reverse()
    .map((base) => base.ownName)
    .filter((name) => /^\p{Lu}\p{Ll}+$|[eo]r$/u.test(name));
  const topic = posix.parse(file).name.replace(/_?(util)?s$/, '');
  return [...bases, topic]
    .flatMap((name) => splitName(name).at(-1) ?? [])
    .filter((word) => isNew(word) && isNoun(word))
    .map((word) => ownName + inCaseOf('Aa', word));
}
