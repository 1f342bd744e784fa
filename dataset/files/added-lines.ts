/** What lies between two items that both lists have. */
type Gap = [before: string[], after: string[]];

/**
 * What a text gains, in order, and the same however the rest of it is edited. Paragraphs are matched first,
 * or a line that many tests have would be taken from the wrong one. A line that is lost starts with a newline.
 */
export function addedLines(before: string, after: string): string[] {
  const paragraphs = (text: string): string[] => text.trimEnd().split(/\r?\n(?:[ \t]*\r?\n)+/);
  const lines = (texts: string[]): string[] => texts.flatMap((text) => text.split(/\r?\n/)).filter(Boolean);
  return gaps(paragraphs(before), paragraphs(after))
    .flatMap(([old, fresh]) => gaps(lines(old), lines(fresh)))
    .flatMap(lessShared);
}

/** Of a line that is only longer than before, such as a list of imports, the new words alone count. */
function lessShared([before, after]: Gap): string[] {
  const waiting = [...before];
  const added = after.flatMap((line) => {
    for (const [index, old] of waiting.entries()) {
      const differences = gaps(tokensOf(old), tokensOf(line));
      if (differences.some(([lost]) => lost.length > 0)) continue;
      waiting.splice(index, 1);
      return differences.flatMap(([, gained]) => gained);
    }
    // A long list has one item on each line.
    return line.replace(/^\s+(\w+|"\w+"|'\w+'),$/, '$1');
  });
  return [...added, ...waiting.map((line) => `\n${line}`)];
}

function tokensOf(line: string): string[] {
  return line.match(/"[^"]*"|'[^']*'|\w+|[^\s,]/g) ?? [];
}

/** Matches each item with the next equal one, which is enough where the second list mostly adds to the first. */
function gaps(before: readonly string[], after: readonly string[]): Gap[] {
  const found: Gap[] = [];
  let unmatched: string[] = [];
  let start = 0;
  for (const item of before) {
    const index = after.indexOf(item, start);
    if (index < 0) {
      unmatched.push(item);
      continue;
    }
    found.push([unmatched, after.slice(start, index)]);
    [unmatched, start] = [[], index + 1];
  }
  return [...found, [unmatched, after.slice(start)]];
}
