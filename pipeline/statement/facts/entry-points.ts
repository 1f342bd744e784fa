import { unique } from '../../../collections.js';
import type { Registration } from '../../../extractors/codebase.js';
import { codeBlock, codeSpan, inWords } from '../../../markdown.js';
import type { EntryPoint } from '../../graph/entry-points.js';
import { isCallable } from '../../graph/graph.js';
import type { Dossier } from '../dossier.js';
import type { Draft } from '../draft.js';
import { helperHider } from '../helper-names.js';

const NAMES_IN_TITLE = 3;

/** Such as "the /users routes", if a route or a command leads the feature. */
export function nameEntryPoints({ candidate }: Dossier): string | undefined {
  const { anchor, lead, headline, entryPoints = [] } = candidate;
  const first = entryPoints.find(({ node }) => node === lead);
  if (!first || first.kind === 'handler') return undefined;
  const asked = entryPoints.filter(({ node, kind }) => headline.has(node) && kind === first.kind);
  const names = unique(asked.map(shortName));
  const isListed = !anchor.topic || (anchor.topic.isPartial && names.length <= NAMES_IN_TITLE);
  const subject = isListed ? inWords(names) : anchor.topic?.name;
  return `the ${subject} ${first.kind}${asked.length > 1 ? 's' : ''}`;
}

/** A route by its first request, less the method if it has several. */
function shortName({ kind, fullName, registrations }: EntryPoint): string {
  const requests = registrations.flatMap((registration) => registration.requests);
  const [first] = requests;
  if (kind !== 'route' || first === undefined) return fullName;
  return requests.length > 1 ? first.replace(/^[A-Z]+ /, '') : first;
}

/** Tests name no code of these, so all that they rely on is how each is reached. */
export function entryPointFacts(dossier: Dossier): Draft[] {
  const { candidate, testsOf } = dossier;
  const entries = candidate.entryPoints ?? [];
  const registered = entries.map(
    (entry): Draft => ({
      kind: 'location',
      text: [
        ...tellUse(entry),
        ...entry.registrations.flatMap((each) => tellRegistration(dossier, entry, each)),
      ].reduce((text, sentence) => `${text}${text.endsWith('`') ? '\n\n' : ' '}${sentence}`),
      level: 'fuzzy-1',
      section: 'location',
      symbols: [entry.node.name],
      tests: testsOf(entry.node),
    }),
  );
  return [...registered, ...(entries.some(({ kind }) => kind === 'command') ? optionFacts(dossier) : [])];
}

function tellUse({ node, kind, fullName, registrations }: EntryPoint): string[] {
  const name = codeSpan(node.name);
  if (kind === 'command') return [`${name} is run as the command ${codeSpan(fullName)}.`];
  const requests = unique(registrations.flatMap((registration) => registration.requests));
  return requests.length > 0 ? [`${name} answers ${inWords(requests.map(codeSpan), requests.length)}.`] : [];
}

function tellRegistration(
  { graph, candidate }: Dossier,
  { node }: EntryPoint,
  { code, entry, file }: Registration,
): string[] {
  const name = codeSpan(node.name);
  if (code === undefined) return [];
  const shown = code.includes('\n') ? `:\n\n${codeBlock(code, 'python')}` : ` ${codeSpan(code)}.`;
  if (!entry) return [`${name} is registered by${shown}`];
  const holder = graph.nodes.get(entry.holder);
  const place = `${holder && holder.kind !== 'statement' ? `${codeSpan(holder.name)} in ` : ''}${codeSpan(file)}`;
  const isGone = candidate.unregistered?.has(entry.id) || (holder && candidate.removed.has(holder));
  return [`${place} ${isGone ? 'must register' : 'already registers'} ${name} with${shown}`];
}

/** Options that are declared inside a function are in no signature. */
function optionFacts(dossier: Dossier): Draft[] {
  const { graph, candidate, ownerOf, testsOf } = dossier;
  const hide = helperHider(dossier);
  return [...candidate.removed].filter(isCallable).flatMap((node) => {
    const { name } = ownerOf(node);
    return graph.codebase.outline(node.id).options.map(
      (option): Draft => ({
        kind: 'parameter',
        text: `Declares the option or argument ${hide(codeSpan(option))}.`,
        level: 'fuzzy-2',
        section: 'behaviour',
        topic: codeSpan(name),
        isListItem: true,
        symbols: [name],
        tests: testsOf(node),
      }),
    );
  });
}
