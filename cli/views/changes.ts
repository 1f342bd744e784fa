import type { Changes, Feature } from '../../dataset/read/changes.js';
import { columns, section } from '../terminal/layout.js';
import type { Paragraph } from '../terminal/print.js';

export function describeChanges(changes: Changes): Paragraph[] {
  return changes.repositories.map(({ name, subdir, dir, from, to }) => {
    const own = <T extends Feature>(features: readonly T[]): T[] =>
      features.filter((each) => each.dir === dir);
    const rows = [
      ...own(changes.new).map(({ id, title }) => ['new', id, title]),
      ...own(changes.changed).map(({ id, title, differs }) => [
        'changed',
        id,
        `${title} [${differs.join(', ')}]`,
      ]),
      ...own(changes.gone).map(({ id, title, refused }) => [
        'gone',
        id,
        refused ? `${title} [now refused: ${refused}]` : title,
      ]),
    ];
    const counts = (['new', 'changed', 'gone', 'unchanged'] as const).map(
      (kind) => `${own<Feature>(changes[kind]).length} ${kind}`,
    );
    const project = subdir ? `${name} (${subdir})` : name;
    const heading = `${project}, from ${from.slice(0, 8)} to ${to.slice(0, 8)}: ${counts.join(', ')}`;
    return section(heading, columns(rows)) || heading;
  });
}
