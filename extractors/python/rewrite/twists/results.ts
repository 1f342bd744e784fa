import type { FileReplacement, Twist } from '../../../seam/rewriter.js';
import type { Site } from '../../syntax/parsed-file.js';
import { documentedCalls } from './examples.js';
import { argumentsOf, calleeOf, type Feature, hasWord, proseOf, replaceIn } from './feature.js';

const LIST_TYPE = /^(?:(?:t|typing)\.)?[Ll]ist(?:\[(.*)\])?$/s;

/** Makes a function that returns a list return a tuple. */
export function resultTwists(feature: Feature): Twist[] {
  return feature.code('function_definition').flatMap((definition): Twist[] => {
    const owner = feature.ownerOf(definition);
    const name = definition.field('name')?.text ?? '';
    const annotation = definition.field('return_type');
    const inside = definition.descendants.filter(({ scope }) => scope === definition);
    const returned = inside.filter(({ type }) => type === 'return_statement').flatMap(({ parts }) => parts);
    const isList = (value: Site): boolean =>
      /^list(_comprehension)?$/.test(value.type) ||
      /^(list|sorted)$/.test(calleeOf(value)) ||
      (value.type === 'identifier' &&
        inside.some(
          (each) =>
            each.field('left')?.text === value.text && /^(\[|list\()/.test(each.field('right')?.text ?? ''),
        ));
    const returnsList = annotation
      ? LIST_TYPE.test(annotation.text)
      : returned.length > 0 && returned.every(isList);
    const isUsedOutside = feature.callersOf(owner).some((code) => hasWord(code, name));
    if (
      !returnsList ||
      !feature.request.named.has(owner.id) ||
      !owner.name.endsWith(name) ||
      /list/i.test(name) ||
      isUsedOutside
    )
      return [];

    const inTests = feature
      .tests('call')
      .filter((call) => calleeOf(call) === name)
      .flatMap(comparedWith)
      .flatMap(toTuple);
    if (inTests.length === 0) return [];
    const docstring = inside
      .filter((site) => site.type === 'string_content' && site.isDocstring)
      .map(proseOf);
    const item = LIST_TYPE.exec(annotation?.text ?? '')?.[1];
    const edits = [
      ...returned.flatMap(toTuple),
      ...(annotation ? [annotation.replace(item ? `tuple[${item}, ...]` : 'tuple')] : []),
      ...replaceIn(
        docstring,
        /(?<=\b(?:[Rr]eturns?|[Ff]ind|[Gg]et|rtype)\b[^.\n]{0,25})\blist\b(?!\()/g,
        'tuple',
      ),
      ...documentedCalls([...feature.docstrings, ...feature.guides], name).flatMap((example) => {
        const shown = example && /^(\r?\n\s*)\[(.*)\](?=\r?$)/m.exec(example.after);
        if (!example || shown?.index !== 0) return [];
        const [whole, gap = '', items = ''] = shown;
        const { end } = example.call.node;
        const isSingle = items !== '' && !items.replace(/\(.*?\)|\[.*?\]|'.*?'/g, '').includes(',');
        return example.place({
          file: example.prose.file,
          start: end + gap.length,
          end: end + whole.length,
          text: `(${items}${isSingle ? ',' : ''})`,
        });
      }),
      ...inTests,
    ];
    return [{ kind: 'result', definition: owner.id, from: 'list', to: 'tuple', edits }];
  });
}

/** What a test compares a call's result with, at once or through a variable. */
function comparedWith(call: Site): Site[] {
  const variable =
    call.node.field === 'right' && call.parent?.type === 'assignment' ? call.parent.field('left') : undefined;
  const later = (call.scope?.descendants ?? []).filter(
    ({ text, node }) => text === variable?.text && node.start > call.node.end,
  );
  const reassigned = later.findIndex(({ node }) => node.field === 'left');
  const uses = [call, ...(reassigned < 0 ? later : later.slice(0, reassigned))];
  return uses.flatMap((use) => {
    const { parent } = use;
    const isEquality = parent?.children[1]?.text === '==' || calleeOf(parent?.parent) === 'assertEqual';
    return isEquality ? (parent?.parts.slice(0, 2).filter((other) => other !== use) ?? []) : [];
  });
}

function toTuple(value: Site): FileReplacement[] {
  const { length } = value.text;
  if (value.type === 'list') {
    const lacksComma = value.parts.length === 1 && !/,\s*\]$/.test(value.text);
    return [value.replace('(', 0, 1), value.replace(lacksComma ? ',)' : ')', length - 1)];
  }
  if (value.type === 'list_comprehension')
    return [value.replace('tuple(', 0, 1), value.replace(')', length - 1)];
  if (value.field('function')?.text === 'list' && argumentsOf(value).length <= 1)
    return [value.replace('tuple', 0, 'list'.length)];
  return [value.replace('tuple(', 0, 0), value.append(')')];
}
