import { codeBlock, codeSpan } from '../../../base/markdown.js';
import type { Passage } from '../../seam/study.js';

const FENCE = /^\s*(`{3,}|~{3,})/;
const ITEM = /\n(?=\s*(?:[-*+]|\d+[.)]) )/;
/** A type in braces, which may hold more of them. */
const TYPE = /^\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}\s*/;

/** Reads the inside of a JSDoc comment. Tags that tell a reader nothing of behaviour are left out. */
export function readPassages(comment: string, fence: string): Passage[] {
  const lines = comment
    .replace(/^\*/, '')
    .split(/\r?\n/)
    .map((line) => line.replace(/^\s*\*( |$)/, '').trimEnd());
  const sections: string[][] = [[]];
  let inFence = false;
  for (const line of lines) {
    if (FENCE.test(line)) inFence = !inFence;
    if (!inFence && /^\s*@\w/.test(line)) sections.push([]);
    sections.at(-1)?.push(line);
  }
  const [description = [], ...tags] = sections;
  return [
    ...readBlocks(description.join('\n').replace(/^ (?! )/, ''), fence),
    ...tags.flatMap((tag) => readTag(tag.join('\n').trim(), fence)),
  ].filter(({ text }) => text !== '');
}

function readTag(text: string, fence: string): Passage[] {
  const [, tag = '', rest = ''] = /^@(\w+)[ \t]*(.*)$/s.exec(text) ?? [];
  const [typed = '', type = ''] = /^\{@/.test(rest) ? [] : (TYPE.exec(rest) ?? []);
  const said = inline(rest.slice(typed.length)).replace(/^- /, '');
  if (/^(param|arg|argument|prop|property)$/.test(tag)) {
    const [, optional, plain, words = ''] = /^(?:\[(.*?)\](?= |$)|(\S+))\s*(?:[-:] )?(.*)$/.exec(said) ?? [];
    const [name = '', ...fallback] = (optional ?? plain ?? '').split('=');
    // In JavaScript, only this comment gives the type.
    const notes = [type && codeSpan(type), fallback.length > 0 && `default ${codeSpan(fallback.join('='))}`];
    const aside = notes.some(Boolean) ? ` (${notes.filter(Boolean).join(', ')})` : '';
    return words || fallback.length > 0
      ? [{ kind: 'parameter', text: `${codeSpan(name)}${aside}${words && `: ${words}`}` }]
      : [];
  }
  if (/^(returns?|yields?)$/.test(tag)) {
    const verb = `${tag.startsWith('y') ? 'Yields' : 'Returns'}${type && ` ${codeSpan(type)}`}`;
    return said ? [{ kind: 'returns', text: `${verb}: ${said}` }] : [];
  }
  if (/^(throws|exception)$/.test(tag))
    return said || type
      ? [{ kind: 'raises', text: `Throws${type && ` ${codeSpan(type)}`}${said ? `: ${said}` : '.'}` }]
      : [];
  if (tag === 'example') {
    const code = rest.replace(/<caption>.*<\/caption>/, '');
    return /^\s*(```|~~~)/m.test(code) ? readBlocks(code, fence) : example(code, fence);
  }
  if (tag === 'deprecated') return [{ kind: 'text', text: `Deprecated. ${said}`.trim() }];
  if (/^default(Value)?$/.test(tag) && said) return [{ kind: 'text', text: `Default: ${said}` }];
  return /^(remarks|description|desc|summary|file|fileoverview)$/.test(tag) ? readBlocks(rest, fence) : [];
}

/** Paragraphs, and code that is fenced or indented. */
function readBlocks(text: string, fence: string): Passage[] {
  return text.split(/^[ \t]*(?:`{3,}|~{3,}).*$/m).flatMap((part, index): Passage[] => {
    if (index % 2 === 1) return example(part, fence);
    // Blank lines do not end a block of indented code.
    const blocks = part
      .split(/\n{2,}(?! {3})|(?<=^(?! {3}).*)\n{2,}/m)
      .map((block) => block.replace(/^\n+/, ''));
    return blocks.flatMap((block): Passage[] => {
      if (/^ {3,}(?![-*+] )\S/.test(block)) return example(block, fence);
      // Nothing in a comment may pass for one of the statement's own headings.
      const items = block.split(ITEM).map((item) => inline(item).replace(/^#+ /, ''));
      const isTable = /^\s*\|.*\n\s*\|/.test(block);
      return /^(examples?|options|usage):?$/i.test(items.join(''))
        ? []
        : [{ kind: 'text', text: isTable ? block.trim() : items.join('\n').trim() }];
    });
  });
}

function example(code: string, fence: string): Passage[] {
  const lines = code.replace(/^\s*\n|\s+$/g, '').split('\n');
  const margin = Math.min(...lines.filter(Boolean).map((line) => line.search(/\S/)));
  const text = lines.map((line) => line.slice(margin)).join('\n');
  return text ? [{ kind: 'example', text: codeBlock(text, fence) }] : [];
}

function inline(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(
      /(?:\[([^\]]*)\])?\{@link(?:code|plain)? ([^\s|}]+)[ |]*([^}]*)\}/g,
      (_, before, target: string, after) =>
        before || after || (/^https?:/.test(target) ? target : codeSpan(target.replace(/(?<=.)#/, '.'))),
    )
    .trim();
}
