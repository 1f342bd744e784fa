import type { TemplatePart, TemplateSyntax } from '../../seam/templates.js';

const CODE = /(\{\{[\s\S]*?\}\}|\{%[\s\S]*?%\})/;
const UNSEEN = /\{#[\s\S]*?#\}|\{%\s*comment\b[\s\S]*?endcomment\s*%\}|<!--[\s\S]*?-->/g;
/** Also the halves of a tag that has code in it. */
const MARKUP = /<(?:script|style)\b[\s\S]*?(?:<\/(?:script|style)>|$)|<[^<>]*(?:>|$)|^[^<>]*>/gi;
const STRUCTURE = /^(load|block|endblock|empty|endfor)$/;

/** Django's and Jinja's, which are alike as far as this goes. */
export const templateSyntax: TemplateSyntax = {
  isTemplate: (file) =>
    /\.(j2|jinja2?)$/.test(file) ||
    /(^|[/_-])(templates|jinja2)\/.+\.(html?|txt|xml|md|js|json|css)$/.test(file),
  partsOf: (template) =>
    template
      .replace(UNSEEN, '')
      .split(CODE)
      .flatMap((piece, index) => (index % 2 === 0 ? wordingIn(piece) : readCode(piece))),
  namesIn: (template) =>
    template.split(CODE).flatMap((piece, index) => (index % 2 === 0 ? [] : (piece.match(/\w+/g) ?? []))),
};

function wordingIn(piece: string): TemplatePart[] {
  return piece
    .split(MARKUP)
    .map(onOneLine)
    .filter((text) => /\p{L}/u.test(text))
    .map((text) => ({ kind: 'wording', text, code: text }));
}

function readCode(code: string): TemplatePart[] {
  const inside = onOneLine(code.slice(2, -2).replace(/^[-+]|[-+]$/g, ''));
  const quoted = /["']([^"']+)["']/.exec(inside)?.[1];
  const part = (kind: TemplatePart['kind'], text: string | undefined): TemplatePart[] =>
    text === undefined ? [] : [{ kind, text, code }];
  if (/^(block\.super|super\(\))$/.test(inside)) return part('structure', inside);
  if (code.startsWith('{{')) return /^url_for\(/.test(inside) ? part('link', quoted) : part('value', inside);

  const [tag = '', ...rest] = inside.split(' ');
  if (tag === 'extends') return part('layout', quoted);
  if (tag === 'include') return part('partial', quoted);
  if (tag === 'url') return part('link', quoted);
  if (tag === 'for') return part('loop', rest.join(' '));
  return STRUCTURE.test(tag) ? part('structure', inside) : [];
}

function onOneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
