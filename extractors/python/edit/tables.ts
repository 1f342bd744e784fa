import { groupBy } from '../../../base/collections.js';
import type { Listing } from '../graph/listings.js';
import type { Splice } from '../syntax/source-text.js';
import { type Item, isOneToALine } from '../syntax/tables.js';
import { cutLines, type Page } from './lines.js';
import { cutList } from './lists.js';

/** Takes entries out of the collections and the function bodies of one module. */
export function cutTables(page: Page, listings: readonly Listing[]): Splice[] {
  const { source } = page;
  return [...groupBy(listings, ({ table }) => table)].flatMap(([table, inTable]) => {
    const { kind, items, inside } = table;
    const isRemoved = (item: Item): boolean => inTable.some((listing) => listing.parts.includes(item));
    const isEmptied = items.every(isRemoved);
    if (kind !== 'block' && (isEmptied || !isOneToALine(source, table)))
      return cutList(page, { items, brackets: inside, isTuple: kind === 'tuple' }, isRemoved);

    const firstRow = source.rowAt(inside.start) + 1;
    const spans = items.map((item) => ({
      firstRow: item.row,
      lastRow: item.endRow,
      kind: 'entry' as const,
      removed: isRemoved(item),
    }));
    const start = source.startOfRow(firstRow);
    const filler = {
      start,
      end: start,
      text: `${source.indentation(items[0]?.row ?? 0)}pass${source.newline}`,
    };
    return [...cutLines(page, spans, { firstRow }), ...(isEmptied ? [filler] : [])];
  });
}
