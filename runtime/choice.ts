import { z } from 'zod';
import { UsageError } from '../base/errors.js';
import { memoryLimit } from './memory-limit.js';
import type { RuntimeOptions } from './runtime.js';

const runtimeSchema = z.enum(['auto', 'docker', 'local']);

export interface RuntimeChoice {
  runtime: z.infer<typeof runtimeSchema>;
  baseImage: string | undefined;
}

/** The options, completed from environment variables. */
export function readChoice(options: RuntimeOptions): RuntimeChoice {
  const name = options.runtime ?? (process.env.FEATCARVE_RUNTIME || 'auto');
  const runtime = runtimeSchema.safeParse(name).data;
  if (!runtime) {
    const source = options.runtime ? 'The runtime' : 'FEATCARVE_RUNTIME';
    throw new UsageError(`${source} is ${JSON.stringify(name)}. Set it to auto, docker or local.`);
  }
  const baseImage = options.baseImage || process.env.FEATCARVE_BASE_IMAGE || undefined;
  if (baseImage && !/^[a-z0-9](?!.*\.\.)[\w.:/@-]*$/i.test(baseImage)) {
    throw new UsageError(
      `${JSON.stringify(baseImage)} is no image name. Give a base image such as debian:bookworm.`,
    );
  }
  // Called for its check, so that a bad value stops a command before any work.
  memoryLimit();
  return { runtime, baseImage };
}
