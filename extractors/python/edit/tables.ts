import { groupBy } from '../../../base/collections.js';
import { cutLines, type EditedFile } from '../../shared/edit/lines.js';
import { cutList } from '../../shared/edit/lists.js';
import type { Splice } from '../../shared/edit/source-text.js';
import type { Listing } from '../graph/listings.js';
import { isOneToALine, type TableItem } from '../syntax/tables.js';
import { insertPass } from './blocks.js';

/** Takes entries out of the collections and the function bodies of one module. */
export function cutTables(file: EditedFile, listings: readonly Listing[]): Splice[] {
  const { source } = file;
  return [...groupBy(listings, ({ table }) => table)].flatMap(([table, inTable]) => {
    const { kind, items, inside } = table;
    const isRemoved = (item: TableItem): boolean => inTable.some((listing) => listing.parts.includes(item));
    const isEmptied = items.every(isRemoved);
    if (kind !== 'block' && (isEmptied || !isOneToALine(source, table)))
      return cutList(file, { items, brackets: inside, isTuple: kind === 'tuple' }, isRemoved);

    const firstRow = source.rowAt(inside.start) + 1;
    const spans = items.map((item) => ({
      firstRow: item.row,
      lastRow: item.endRow,
      kind: 'entry' as const,
      removed: isRemoved(item),
    }));
    return [
      ...cutLines(file, spans, { firstRow }),
      ...(isEmptied ? [insertPass(file, firstRow, items[0]?.row ?? 0)] : []),
    ];
  });
}
