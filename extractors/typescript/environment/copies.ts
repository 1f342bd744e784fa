import { z } from 'zod';
import { textFile } from '../../../tree/tree.js';
import { isWithin } from '../../shared/config/files.js';
import { requireSuccess } from '../../shared/services/command-result.js';
import type { SoughtFunction } from '../probe/installed/copies.js';
import { probeProgram } from '../runner/programs.js';
import type { Installation } from '../sandbox/installation.js';

const copiesSchema = z.array(z.tuple([z.string(), z.string()]));

/** `bodies` are by `file::name`. */
export async function findInstalledCopies(
  bodies: ReadonlyMap<string, readonly string[]>,
  { environment, record }: Installation,
): Promise<Map<string, string>> {
  if (bodies.size === 0) return new Map();
  const innermostFirst = record.settings.packages.toSorted((a, b) => b.folder.length - a.folder.length);
  const sought = [...bodies].map(([id, body]): SoughtFunction => {
    const [file = '', qualified = ''] = id.split('::');
    const name = qualified.split('.').findLast((part) => part !== 'constructor') ?? qualified;
    return { id, name, body, package: innermostFirst.find(({ folder }) => isWithin(folder, file))?.name };
  });
  const program = await probeProgram('find-copies');
  return environment.withSandbox({ shared: true }, async (sandbox) => {
    await sandbox.write(
      new Map([
        ['find-copies.cjs', program],
        ['sought.json', textFile(JSON.stringify(sought))],
      ]),
    );
    const result = await sandbox.run({ argv: ['node', 'find-copies.cjs', sandbox.prefix], cwd: '.' });
    requireSuccess(result, 'Node.js could not search the environment');
    return new Map(
      copiesSchema.parse(JSON.parse(`${(await sandbox.read('out')).get('copies.json')?.bytes}`)),
    );
  });
}
