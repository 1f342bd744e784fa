/** Text as inline code, whatever backticks it holds. */
export function codeSpan(text: string): string {
  const marks = '`'.repeat(longestRun(text) + 1);
  return marks.length === 1 ? `\`${text}\`` : `${marks} ${text} ${marks}`;
}

/** Text as a block of code that nothing in it can end. */
export function codeBlock(text: string, language = ''): string {
  const fence = '`'.repeat(Math.max(3, longestRun(text) + 1));
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Pieces of Markdown, one after another. Where two blocks of code in one language meet, they become one. */
export function joinBlocks(blocks: readonly string[]): string {
  return blocks.reduce((joined, next) => {
    const fence = /^```\w+\n/.exec(next)?.[0];
    const isSame = fence && joined.endsWith('\n```') && joined.match(/^```\w+\n/gm)?.at(-1) === fence;
    return isSame ? joined.slice(0, -'```'.length) + next.slice(fence.length) : `${joined}\n\n${next}`;
  });
}

/** `a, b and c`. */
export function inWords(items: readonly string[], most = items.length): string {
  const shown = items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

function longestRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
}
