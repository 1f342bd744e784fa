import { posix } from 'node:path';
import { largestGroup, sum, unique } from '../../../base/collections.js';
import { inWords } from '../../../base/markdown.js';
import { type Node, withBases } from '../../graph/graph.js';
import { splitName } from '../../graph/words.js';
import { isLarge } from '../../select/candidate.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { nameForUsers } from './access.js';
import { nameEntryPoints } from './entry-points.js';
import { headlineOf, isNewModule, nounOf, pluralOf } from './request.js';

const MAX_NAMES = 3;

/** Names the feature: by its routes or commands, the name that users know, its module, its few names, or the word that many names share. */
export function titleOf(evidence: FeatureEvidence): string {
  const { graph, candidate, environment } = evidence;
  const all = headlineOf(evidence);
  const offered = all.filter(({ visibility }) => visibility !== 'private');
  const headline = offered.length > 0 ? offered : all;
  const [first = candidate.lead] = headline;
  const module = graph.codebase.outlineFile(first.file).name;
  if (environment) return `Write ${nameGroup(evidence, first, headline)} from scratch`;
  const reached = nameEntryPoints(evidence) ?? nameForUsers(evidence);
  if (reached) return `Add ${reached}`;

  const modules = nameModules(evidence);
  if (modules) return modules;

  const here = headline.filter(({ file }) => file === first.file);
  const linesOf = (nodes: readonly Node[]): number => sum(nodes.map(({ lineCount }) => lineCount));
  if (here.length > 1 && isNewModule(evidence, first.file) && 2 * linesOf(here) > linesOf(headline))
    return `Add the ${module} module`;
  const group = nameGroup(evidence, first, headline);
  const place = first.holder ? holderOf(headline, group) : here.length === headline.length && module;
  return place ? `Add ${group} to ${place}` : `Add ${group}`;
}

/** The class that has most of them, unless their names say so already. */
function holderOf(members: readonly Node[], names: string): string | undefined {
  const [name, own = []] = largestGroup(members, ({ holder }) => holder?.name) ?? [];
  return name && 3 * own.length >= 2 * members.length && !names.includes(name) ? name : undefined;
}

/** A feature that is named after a module or a folder fills it, though stubs and tables may stay there. */
function nameModules(evidence: FeatureEvidence): string | undefined {
  const { anchor, name, lead } = evidence.candidate;
  const { codebase } = evidence.graph;
  const moduleOf = (file: string): string => codebase.outlineFile(file).name;
  const { dir, name: stem } = posix.parse(lead.file);
  if (
    anchor.kind === 'large' &&
    anchor.seeds.some(({ file }) => file !== lead.file) &&
    name === posix.basename(dir)
  )
    return `Add the modules of ${moduleOf(lead.file).slice(0, -stem.length - 1) || name}`;
  if (name !== stem || name === lead.name || !isLarge(evidence.candidate)) return undefined;

  const layers = (anchor.layers ?? []).map(({ file }) => file).filter((file) => isNewModule(evidence, file));
  const modules = unique([lead.file, ...layers]).map(moduleOf);
  const verb = isNewModule(evidence, lead.file) ? 'Add' : 'Implement';
  return `${verb} the ${inWords(modules)} ${modules.length > 1 ? 'modules' : 'module'}`;
}

function nameGroup({ graph, candidate }: FeatureEvidence, first: Node, headline: readonly Node[]): string {
  const nameOf = (node: Node): string => {
    const entry = candidate.entryPoints?.find((each) => each.node === node && each.kind === 'command');
    return entry && headline.length > 1 ? `the ${entry.fullName} command` : node.name;
  };
  const names = unique(headline.map(nameOf));
  if (names.length <= 1) return `the ${first.name} ${nounOf(first)}`;
  if (names.length <= MAX_NAMES) return inWords(names);
  const base = headline.find((node) => headline.every((other) => withBases([other]).has(node)));
  if (base) return `${base.name} and its subclasses`;
  const placeOf = ({ holder, file }: Node): string => holder?.name ?? graph.codebase.outlineFile(file).name;
  const ownNames = unique(headline.map(({ ownName }) => ownName));
  if (ownNames.length <= MAX_NAMES && 2 * ownNames.length <= names.length)
    return `the ${inWords(ownNames)} ${pluralOf(nounOf(first))} of ${inWords(unique(headline.map(placeOf)), MAX_NAMES)}`;
  const isMost = (holds: (node: Node) => boolean): boolean =>
    3 * headline.filter(holds).length >= 2 * headline.length;
  const noun = headline.map(nounOf).find((each) => isMost((node) => nounOf(node) === each));
  const plural = noun && pluralOf(noun);
  const shared = splitName(first.ownName).filter(
    (word) => graph.keywords(word).length > 0 && isMost(({ ownName }) => splitName(ownName).includes(word)),
  );
  const spelt = shared.map((word) =>
    first.ownName.includes(word.toUpperCase()) ? word.toUpperCase() : word,
  );
  return shared.length > 0 && plural
    ? `the ${spelt.join(' ')} ${plural}`
    : `${first.name} and related ${plural ?? 'code'}`;
}
