import { quote } from 'shlex';
import { groupBy } from '../../base/collections.js';
import type { ExportResult } from '../../export/export.js';
import { shortPath } from '../terminal/invocation.js';
import { count, section, table } from '../terminal/layout.js';
import type { Paragraph } from '../terminal/print.js';

export function describeExport(result: ExportResult): Paragraph[] {
  const { dir, spec, tasks, left_out, sources, caveats, usage, registry } = result;
  const reasons = [...groupBy(left_out, ({ reason }) => reason)];
  const omissions = reasons.map(([reason, { length }]) => `${count(length, 'task')}: ${reason}`);
  const repositories = sources.map(({ name, tasks, license }) => [name, tasks, license ?? 'unknown']);
  const commands = [`cd ${quote(shortPath(dir))}`, './build-images.sh', ...usage];
  return [
    `Exported ${count(tasks.length, 'task')} to ${shortPath(dir)}, at the spec level ${spec}.`,
    table(['Repository', 'Tasks', 'Licence'], repositories),
    section('Left out, and listed in export.json:', omissions.join('\n')),
    section('What differs from featcarve:', caveats.map((caveat) => `- ${caveat}`).join('\n')),
    section('Build the images, and check the export:', commands.join('\n')),
    registry && section(`Send the images to ${registry}:`, './build-images.sh --push'),
  ];
}
