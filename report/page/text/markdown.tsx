import hljs from 'highlight.js/lib/core';
import diff from 'highlight.js/lib/languages/diff';
import python from 'highlight.js/lib/languages/python';
import MarkdownIt from 'markdown-it';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';

hljs.registerLanguage('python', python);
hljs.registerLanguage('diff', diff);

// Statements quote docstrings. Their HTML, links and images show as typed, which is also what an agent reads.
const markdown = new MarkdownIt({
  html: false,
  highlight: (code, language) => (hljs.getLanguage(language) ? hljs.highlight(code, { language }).value : ''),
}).disable(['link', 'image', 'autolink', 'reference']);

export function Markdown({ text }: { text: string }): VNode {
  const html = useMemo(() => markdown.render(text), [text]);
  // Safe as markup: markdown-it escapes all text, and HTML is off.
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}

export function Code({ text, language }: { text: string; language: 'python' | 'diff' }): VNode {
  // Safe as markup: highlight.js escapes all text.
  return <pre dangerouslySetInnerHTML={{ __html: hljs.highlight(text.trimEnd(), { language }).value }} />;
}
