import { groupBy, unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import type { Example, ObservationOf } from '../../../extractors/seam/observation.js';
import type { Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { type Draft, detailOn, quoted, testsIn } from './draft.js';
import { shapeOfJson } from './json-shape.js';

type Double = ObservationOf<'double'>;

const MAX_CALLS = 3;
const MAX_SENT = 200;
const LOG_CALL = /^\.(debug|info|warn|warning|error|exception)$/;

/** What the feature asks of mocks, servers and templates, which tests can see. */
export function collaboratorFacts(evidence: FeatureEvidence, examples: readonly Example[]): Draft[] {
  return [
    ...doubles(evidence),
    ...replacedNames(evidence),
    ...requests(evidence, examples),
    ...templates(evidence),
  ];
}

/** Groups observations by the part of the interface that they concern, and by a key. */
function byOwner<T extends { at: string | null; test: string }>(
  { graph, candidate, nodeAt, ownerOf, required }: FeatureEvidence,
  observations: readonly T[],
  keyOf: (each: T) => string,
): [owner: Node, key: string, group: T[]][] {
  const owned = groupBy(observations, ({ at, test }) => {
    const node = nodeAt(at);
    // Several routes or commands may share a helper.
    const [only, other] = (candidate.entryPoints ?? []).filter((entry) =>
      graph.ranIn(test).includes(entry.node),
    );
    return node && ownerOf(only && !other && !required.has(node) ? only.node : node);
  });
  return [...owned].flatMap(([owner, all]) =>
    owner ? [...groupBy(all, keyOf)].map(([key, group]): [Node, string, T[]] => [owner, key, group]) : [],
  );
}

function doubles(evidence: FeatureEvidence): Draft[] {
  const named = evidence
    .seen('double')
    .filter((call) => call.name !== null && !call.path.includes('._') && !isIdleLogging(evidence, call));
  const given = named.filter(({ target }) => target === null);
  const replaced = named.filter(({ target }) => target !== null);
  const fact = (owner: Node, calls: readonly Double[], text: string): Draft =>
    detailOn(evidence, owner, {
      kind: 'caller',
      text,
      tests: testsIn(calls),
      shows: calls.map(({ at }) => at),
    });
  return [
    ...byOwner(evidence, given, ({ name }) => name ?? '').map(([owner, name, calls]) =>
      fact(owner, calls, tellGiven(name, calls)),
    ),
    ...byOwner(evidence, replaced, () => '').map(([owner, , calls]) =>
      fact(owner, calls, tellReplaced(calls)),
    ),
  ];
}

function tellGiven(name: string, calls: readonly Double[]): string {
  const attribute = name.replace(/^(self|this)\./, '');
  const what = attribute === name ? `the ${codeSpan(name)} that it is given` : `its ${codeSpan(attribute)}`;
  return `It calls ${what}${howCalled(attribute, calls)}.`;
}

function tellReplaced(all: readonly Double[]): string {
  const items = [...groupBy(all, ({ name }) => name ?? '')].map(
    ([name, calls]) => codeSpan(name) + howCalled(name.split('.').at(-1) ?? name, calls),
  );
  if (items.length === 1)
    return `It makes use of ${items[0]}. Look it up by that name, since tests replace it.`;
  const lead = 'It makes use of these. Look them up by these names, since tests replace them:';
  return [lead, ...items.map((item) => `  - ${item}`)].join('\n');
}

/** One call of each method, and then others as far as there is room. */
function howCalled(name: string, calls: readonly Double[]): string {
  const isPlain = calls.every(({ path, arguments: given }) => path + given === '');
  const firsts = [...groupBy(calls, ({ path }) => path).values()].map(([first]) => first);
  const shown = unique([...firsts, ...calls].map(({ path, arguments: given }) => `${name}${path}(${given})`))
    .filter((call) => call !== `${name}(...)` && !(isPlain && call === `${name}()`))
    .slice(0, Math.max(MAX_CALLS, firsts.length));
  return shown.length > 0 ? `, as in ${inWords(shown.map(quoted))}` : '';
}

/** A test that replaces a logger to see one warning does not ask for the debugging output too. */
function isIdleLogging({ demandsOfCase }: FeatureEvidence, { test, path }: Double): boolean {
  const [, level] = LOG_CALL.exec(path) ?? [];
  return level !== undefined && !demandsOfCase(test).some(({ value }) => value === level);
}

/** A name can be replaced only if it exists, even where nothing calls it. */
function replacedNames({ seen, workspace, named }: FeatureEvidence): Draft[] {
  const called = new Set(seen('double').map(({ target }) => target));
  const missing = seen('replaced').filter(({ target, file }) => {
    const name = target.split('.').at(-1) ?? '';
    const words =
      workspace
        .get(file)
        ?.bytes.toString()
        .split(/[^\p{L}\d_]+/u) ?? [];
    return !called.has(target) && !words.includes(name) && !named.some(({ ownName }) => ownName === name);
  });
  return [...groupBy(missing, ({ target }) => target)].map(([target, group]) => ({
    ...{ kind: 'caller', level: 'detail', section: 'context', isListItem: true, symbols: [] },
    text: `The name ${codeSpan(target)} must exist and be looked up on each use, so that it can be replaced.`,
    tests: testsIn(group),
  }));
}

function requests(evidence: FeatureEvidence, examples: readonly Example[]): Draft[] {
  const shown = examples.map(({ transcript }) => transcript).join('\n');
  const isNews = ({ request, sent }: ObservationOf<'request'>): boolean =>
    [request.replace(/\?.*/, ''), ...(sent.match(/"\w+":/g) ?? [])].some((part) => !shown.includes(part));
  return byOwner(evidence, evidence.seen('request').filter(isNews), () => '').map(([owner, , all]) => {
    const items = [...groupBy(all, ({ request }) => request.split('?')[0]).values()].map(describeRequest);
    const text =
      items.length === 1
        ? `It sends requests such as ${items[0]}.`
        : ['It sends requests such as these:', ...items.map((item) => `  - ${item}`)].join('\n');
    return detailOn(evidence, owner, { kind: 'behaviour', text, tests: testsIn(all) });
  });
}

/** Of several to one address. */
function describeRequest(group: readonly ObservationOf<'request'>[]): string {
  const longest = group.map(({ request }) => request).reduce((a, b) => (b.length > a.length ? b : a));
  const shape = shapeOfJson(
    group.map(({ sent }) => sent),
    () => false,
  );
  return (
    quoted(longest) + (shape && shape.length <= MAX_SENT ? `, with JSON of the form ${codeSpan(shape)}` : '')
  );
}

function templates(evidence: FeatureEvidence): Draft[] {
  return byOwner(evidence, evidence.seen('template'), ({ name }) => name).map(([owner, name, group]) => {
    const keys = unique(group.flatMap(({ keys }) => keys)).map(codeSpan);
    const text = `It renders the template ${quoted(name)}${keys.length > 0 ? ` with ${inWords(keys)}` : ''}.`;
    return detailOn(evidence, owner, { kind: 'behaviour', text, level: 'fuzzy-3', tests: testsIn(group) });
  });
}
