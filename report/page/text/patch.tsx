import { html } from 'diff2html';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';

export function Patch({ text }: { text: string }): VNode {
  const markup = useMemo(() => html(text, { drawFileList: false }), [text]);
  // Safe as markup: diff2html escapes lines and file names.
  return <div class="patch" dangerouslySetInnerHTML={{ __html: markup }} />;
}
