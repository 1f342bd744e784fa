import hljs from 'highlight.js/lib/core';
import diff from 'highlight.js/lib/languages/diff';
import python from 'highlight.js/lib/languages/python';
import typescript from 'highlight.js/lib/languages/typescript';
import MarkdownIt from 'markdown-it';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';

// By the name on a code block, which is a language's `codeFence`. Any other block shows as plain text.
for (const [name, grammar] of Object.entries({ diff, python, typescript }))
  hljs.registerLanguage(name, grammar);

// Statements quote a repository's documentation. Only blocks and code are set: the rest shows as typed, which is
// what an agent reads. Emphasis would make a bold "dict" of `__dict__`.
const markdown = new MarkdownIt({
  html: false,
  highlight: (code, language) => (hljs.getLanguage(language) ? hljs.highlight(code, { language }).value : ''),
}).disable(['link', 'image', 'autolink', 'reference', 'emphasis', 'strikethrough', 'escape', 'entity']);

export function Markdown({ text }: { text: string }): VNode {
  const html = useMemo(() => markdown.render(text), [text]);
  // Safe as markup: markdown-it escapes all text, and HTML is off.
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}

export function Diff({ text }: { text: string }): VNode {
  const html = hljs.highlight(text.trimEnd(), { language: 'diff' }).value;
  // Safe as markup: highlight.js escapes all text.
  return <pre dangerouslySetInnerHTML={{ __html: html }} />;
}
