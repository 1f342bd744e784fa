import { z } from 'zod';
import { FeatcarveError } from '../../../base/errors.js';
import type { Environment } from '../../../runtime/runtime.js';
import { probeCommand, probeFiles, readEvents } from '../sandbox/probe.js';

const eventSchema = z.object({ names: z.array(z.string()) });

/** The top-level modules of the standard library and of every installed package, in lower case. */
export function listInstalled(environment: Environment): Promise<Set<string>> {
  return environment.withSandbox({}, async (sandbox) => {
    await sandbox.write(await probeFiles());
    const { output } = await sandbox.run({ argv: probeCommand(sandbox, 'modules', sandbox.root), cwd: '.' });
    const [event] = readEvents((await sandbox.read('out')).get('modules'), eventSchema);
    if (!event)
      throw new FeatcarveError(`Python could not list its modules: ${output.trim().split('\n').at(-1)}`);
    return new Set(event.names.map((name) => name.toLowerCase()));
  });
}
