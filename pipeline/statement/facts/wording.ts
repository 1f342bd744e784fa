import { groupBy, unique } from '../../../base/collections.js';
import { inWords } from '../../../base/markdown.js';
import type { TestId } from '../../../dataset/schema/test-id.js';
import { isStated } from '../../gates/literals.js';
import type { Node } from '../../graph/graph.js';
import { splitName } from '../../graph/words.js';
import { bySourceOrder } from '../../select/candidate.js';
import { type CheckedChoice, openChoices, SQL } from '../evidence/choices.js';
import { type Demand, findSharedLiterals, isKnown } from '../evidence/demands.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { namedHelpers } from '../evidence/helper-names.js';
import { type Draft, detailOn, quoted } from './draft.js';

/** Beyond this, a table or a text is the solution itself, and not a fact about it. */
const MAX_DATA = 600;
const MAX_ALIKE = 8;
const COMPARISON = /^(\w+) (?:[!=]==?|(?:not )?in) ([([{]?["'][^()]*)[)\]}]?$/;
const HEADER = /^[A-Z][A-Za-z]*(-[A-Z][A-Za-z]*)+$/;
const FIELD = /\{[\w!:.]*\}|%[sdr(]/;
const PATTERN = /\\|\(\?|\][*+{]|\[[^\]]*\w-\w/;

/** The helpers' constants that tests rely on, as data. One is left out if `told` has all of it already. */
export function dataFacts(evidence: FeatureEvidence, told: string): Draft[] {
  return constantsOf(evidence).flatMap(([node, code]) => {
    const words = code.match(/[\p{L}\d.]+/gu) ?? [code];
    const isTold =
      words.every((word) => word.length > 2 && told.includes(word)) ||
      (words.length > 2 && told.includes(code.slice(1, -1)));
    if (
      isTold ||
      SQL.test(code) ||
      code.length > MAX_DATA ||
      /^([01]|None|null|undefined|True|False|true|false|\[\]|\{\}|\(\))$/.test(code)
    )
      return [];
    const label = splitName(node.ownName).join(' ');
    return detailOn(evidence, node, {
      kind: 'literal',
      text: `For the ${label}, use ${quoted(code)}.`,
      quotes: [code],
    });
  });
}

export function hasUnstatedData(evidence: FeatureEvidence): boolean {
  return constantsOf(evidence).some(([, code]) => code.length > MAX_DATA);
}

function constantsOf({ candidate, required, notes, testsOf }: FeatureEvidence): [Node, string][] {
  return [...candidate.removed]
    .filter(
      (node) => node.kind === 'value' && !node.implicit && !required.has(node) && testsOf(node).length > 0,
    )
    .sort(bySourceOrder)
    .flatMap((node) => notes.dataOf(node).map(({ code }): [Node, string] => [node, code]));
}

/**
 * Something that must be just so. A `setting` is a value with the keyword, key or attribute that it is given to, and a
 * `mode` one with the parameter that may hold it. An `input` is a word that tests feed in, and never expect back. One that
 * is `read` or `stored` has what holds it for its label. One that is `alike` has its alternatives.
 */
interface Exact {
  form: 'key-read' | 'key-set' | 'setting' | 'mode' | 'text' | 'input' | 'read' | 'stored' | 'alike';
  value: string;
  label?: string;
  alternatives?: string[];
  node: Node;
  tests: TestId[];
  shows?: string[];
}

/** The keys, settings and texts that tests spell out too or fail without, and that `facts` leave open. */
export function wordingFacts(evidence: FeatureEvidence, facts: readonly Draft[]): Draft[] {
  const told = facts.map(({ text }) => text).join('\n');
  const withMode = (exact: Exact): Exact => asMode(evidence, exact);
  const chosen = openChoices(evidence, facts)
    .flatMap((choice) => exactOf(isHolderKnown(evidence, choice) ? choice : { ...choice, holder: '' }))
    .map(withMode);
  const all = [
    ...chosen.flatMap((exact) => asSeenByTests(evidence, exact)),
    ...sharedTexts(evidence, told).map(withMode),
  ];
  return [...groupBy(all, ({ node }) => evidence.ownerOf(node))].map(([owner, group]) =>
    detailOn(evidence, owner, {
      kind: 'literal',
      text: sentencesOn(group),
      tests: unique(group.flatMap(({ tests }) => tests)),
      quotes: unique(group.map(({ value }) => value)),
      shows: group.flatMap(({ shows = [] }) => shows),
    }),
  );
}

/** Whether a solver has the name of what holds a key: a parameter of the interface, or something that is not the feature's own. */
function isHolderKnown(
  evidence: FeatureEvidence,
  { node, holder = '', alternatives = [] }: CheckedChoice,
): boolean {
  const [root = '', member = ''] = holder.split('.');
  if (alternatives.length > 0) return true;
  if (root === 'self' || root === 'cls') return isKnown(evidence.workspace, `self.${member}`);
  if (evidence.graph.codebase.internals(node.id).parameters.includes(root))
    return evidence.required.has(node);
  return namedHelpers(evidence, quoted(holder)).length === 0;
}

/** A text with which the interface compares one of its parameters. */
function asMode({ graph, required }: FeatureEvidence, exact: Exact): Exact {
  if ((exact.form !== 'text' && exact.form !== 'alike') || !required.has(exact.node)) return exact;
  const { parameters, expressions } = graph.codebase.internals(exact.node.id);
  const label = expressions
    .map(({ code }) => COMPARISON.exec(code) ?? [])
    .find(
      ([, name = '', values = '']) => parameters.includes(name) && values.split(/["']/).includes(exact.value),
    )?.[1];
  return label ? { ...exact, form: 'mode', label } : exact;
}

/** A text that no test spells, even in part, is a piece of the code and would tell a reader nothing. */
function asSeenByTests({ demandsOfCase }: FeatureEvidence, exact: Exact): Exact[] {
  const { form, value, tests } = exact;
  if (form !== 'text' || FIELD.test(value)) return [exact];
  const spelt = tests
    .flatMap(demandsOfCase)
    .flatMap((each) => (each.kind === 'text' || each.kind === 'expected' ? each.value : []));
  const overlaps = (text: string): boolean =>
    text.includes(value) || (/\S \S/.test(text) && value.includes(text));
  if (value.length > 1 && spelt.some(overlaps)) return [exact];
  const isFedIn = value.length > 2 && spelt.some((text) => text.toLowerCase().includes(value.toLowerCase()));
  return isFedIn ? [{ ...exact, form: 'input' }] : [];
}

function sentencesOn(group: readonly Exact[]): string {
  const of = (wanted: Exact['form']): Exact[] => group.filter(({ form }) => form === wanted);
  const keys = (form: Exact['form'], verb: string): string[] =>
    [
      ...groupBy(unique(of(form).map(({ value }) => value)), (key) => (HEADER.test(key) ? 'header' : 'key')),
    ].map(
      ([noun, same]) => `It ${verb} the ${noun}${same.length > 1 ? 's' : ''} ${inWords(same.map(quoted))}.`,
    );
  const settings = [...groupBy(of('setting'), ({ label = '' }) => label)].map(
    ([label, same]) => `${inWords(unique(same.map(({ value }) => quoted(value))))} for ${quoted(label)}`,
  );
  const modes = [...groupBy(of('mode'), ({ label = '' }) => label)].map(
    ([label, same]) =>
      `${quoted(label)} takes values such as ${inWords(unique(same.map(({ value }) => quoted(value))))}.`,
  );
  const withHolders = (form: Exact['form']): string[] =>
    [...groupBy(of(form), ({ label = '' }) => label)].map(
      ([label, same]) =>
        `${inWords(unique(same.map(({ value }) => quoted(value))))} ${form === 'read' ? 'from' : 'in'} ${quoted(label)}`,
    );
  const [read, stored] = [withHolders('read'), withHolders('stored')];
  const alike = of('alike').map(
    ({ label, alternatives = [] }) =>
      `${label ? `As values of ${quoted(label)}, it` : 'It'} treats ${inWords(alternatives.map(quoted))} alike.`,
  );
  const isPart = (text: string): boolean =>
    group.some(({ form, value, alternatives = [value] }) =>
      alternatives.includes(text)
        ? form !== 'text'
        : value.includes(text) && (value.includes(' ') || FIELD.test(value)),
    );
  const texts = unique(of('text').map(({ value }) => value)).filter((text) => !isPart(text));
  // In generated code, a field is an expression of the reference's own.
  const templates = texts
    .filter((text) => FIELD.test(text))
    .map((text) => text.replace(/\{\w*(?:\.[^{}!]*|(?=!))(!r)?[^{}]*\}/g, '{$1}'));
  const numbers = texts.filter((text) => /^[\d.]+$/.test(text));
  const words = texts.filter((text) => !FIELD.test(text) && !numbers.includes(text));
  const inputs = unique(of('input').map(({ value }) => quoted(value)));
  const sentences = [
    ...modes,
    read.length > 0 && `It reads ${read.join('; ')}.`,
    stored.length > 0 && `It sets ${stored.join('; ')}.`,
    ...unique(alike),
    ...keys('key-read', 'looks up'),
    ...keys('key-set', 'sets'),
    settings.length > 0 && `It uses ${settings.join('; ')}.`,
    templates.length > 0 && `It builds text of the form ${inWords(templates.map(quoted))}.`,
    numbers.length > 0 && `It uses the ${numbers.length > 1 ? 'numbers' : 'number'} ${inWords(numbers)}.`,
    words.length > 0 &&
      `It must use the exact ${words.length > 1 ? 'texts' : 'text'} ${inWords(words.map(quoted))}.`,
    inputs.length > 0 && `It recognises ${inWords(inputs)}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** None for what means nothing without the code around it: a bare number, a mark, a pattern, a bound or an order. */
function exactOf(choice: CheckedChoice): Exact[] {
  const { id, kind, value, label, holder, alternatives = [], node, tests } = choice;
  const exact = { value: value.trim(), label, node, tests, shows: [id] };
  if (!exact.value || PATTERN.test(value)) return [];
  if (alternatives.length > 0 && alternatives.length <= MAX_ALIKE && /\p{L}/u.test(value))
    return [{ ...exact, form: 'alike', label: holder, alternatives }];
  if (holder && alternatives.length === 0)
    return [{ ...exact, form: choice.is_stored ? 'stored' : 'read', label: holder }];
  if (kind === 'key') return [{ ...exact, form: choice.is_stored ? 'key-set' : 'key-read' }];
  if (label && (kind === 'number' || kind === 'text')) return [{ ...exact, form: 'setting' }];
  return kind === 'text' && /\p{L}/u.test(value) ? [{ ...exact, form: 'text' }] : [];
}

function sharedTexts(evidence: FeatureEvidence, told: string): Exact[] {
  // A single word that the workspace has is most likely a key or a name, which a solver finds there.
  const isNews = ({ literal }: Demand): boolean =>
    /\S\s+\S/.test(literal) || !isKnown(evidence.workspace, literal);
  const longTables = constantsOf(evidence).flatMap(([node, code]) => (code.length > MAX_DATA ? node : []));
  return findSharedLiterals(evidence)
    .filter((demand) => !isStated(told, demand.literal) && isNews(demand))
    .flatMap(({ literal, tests, places }) => {
      const { node } =
        places.find((each) => evidence.testsAt(each.node, each.line).length > 0) ?? places[0] ?? {};
      if (!node || longTables.includes(node) || literal.length > MAX_DATA) return [];
      return { form: 'text', node, tests, value: templateAround(evidence, node, literal) ?? literal };
    });
}

/** The whole message of which a test has a part. A pattern is code, so only the part of one is given. */
function templateAround({ notes }: FeatureEvidence, node: Node, literal: string): string | undefined {
  const around = notes
    .mentionsOf(node)
    .filter(({ value }) => value.includes(literal) && value.length <= MAX_DATA && !PATTERN.test(value));
  return (
    around.find(({ kind }) => kind === 'template') ?? around.find(({ kind }) => kind === 'text')
  )?.value.trim();
}
