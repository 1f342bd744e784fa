import { unique } from '../../../base/collections.js';
import { splitName } from '../../graph/words.js';
import type { FeatureEvidence } from './evidence.js';

/** A quoted string, or a name with the object that it is read from. */
const TOKEN =
  /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|(?<![\p{L}\d_.])((?:[\p{L}_][\p{L}\d_]*\.)*)([\p{L}_][\p{L}\d_]*)/gu;
const IN_TEMPLATE = /\{[^{}]+\}/g;
const MAX_INLINED = 60;

/** Rewrites quoted code so that it names no helper: a short constant becomes its value, anything else a description. */
export function helperHider({ graph, candidate, required }: FeatureEvidence): (markdown: string) => string {
  const taken = new Set([...required].map(({ ownName }) => ownName));
  const helpers = [...candidate.removed].filter((node) => !required.has(node) && !taken.has(node.ownName));
  const standIns = new Map(
    helpers.map((node) => {
      const [assignment = ''] = node.kind === 'value' ? graph.codebase.outline(node.id).signatures : [];
      const value = /^[^=\n]+= *(.+)$/.exec(assignment)?.[1] ?? '';
      const isPlain =
        value.length <= MAX_INLINED &&
        !value.includes('`') &&
        !helpers.some(({ ownName }) => value.includes(ownName));
      return [node.ownName, value && isPlain ? value : `<${splitName(node.ownName).join(' ')}>`];
    }),
  );

  const hide = (code: string): string =>
    code.replace(TOKEN, (whole, owner: string | undefined, name: string | undefined) => {
      if (name === undefined) return whole.replace(IN_TEMPLATE, (field) => `{${hide(field.slice(1, -1))}}`);
      const parts = [...(owner ?? '').split('.').filter(Boolean), name];
      const index = parts.findLastIndex((part) => standIns.has(part));
      return index < 0 ? whole : [standIns.get(parts[index] ?? ''), ...parts.slice(index + 1)].join('.');
    });
  return (markdown) =>
    markdown.replace(/(`+)(.+?)\1/gs, (_, marks: string, code: string) => marks + hide(code) + marks);
}

/** The helpers that some free text names. */
export function namedHelpers(
  { candidate, required }: Pick<FeatureEvidence, 'candidate' | 'required'>,
  text: string,
): string[] {
  const words = new Set(text.match(/[\p{L}\d_]+/gu));
  const taken = new Set([...required].map(({ ownName }) => ownName));
  const names = [...candidate.removed].map(({ ownName }) => ownName);
  return unique(names.filter((name) => words.has(name) && !taken.has(name)));
}
