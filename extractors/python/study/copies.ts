import { z } from 'zod';
import type { Environment } from '../../../runtime/runtime.js';
import { textFile } from '../../../tree/tree.js';
import { readEvents } from '../../shared/runner/events.js';
import { askProbe } from '../sandbox/probe.js';

const eventSchema = z.object({ name: z.string(), path: z.string() });

export async function findInstalledCopies(
  bodies: ReadonlyMap<string, readonly string[]>,
  environment: Environment,
): Promise<Map<string, string>> {
  if (bodies.size === 0) return new Map();
  const input = new Map([['bodies.json', textFile(JSON.stringify(Object.fromEntries(bodies)))]]);
  const output = await askProbe(environment, { module: 'copies', input, purpose: 'search the environment' });
  return new Map([...readEvents(output.get('copies'), eventSchema)].map(({ name, path }) => [name, path]));
}
