import { z } from 'zod';
import { UsageError } from '../base/errors.js';
import { parseOptions } from '../base/parse-options.js';
import type { TaskFilter } from '../dataset/read/dataset.js';
import { SPEC_LEVELS } from '../dataset/schema/spec-level.js';
import { readChoice } from '../runtime/choice.js';
import { FORMAT_NAMES, PLATFORMS, VERIFIER_MODES } from './formats/names.js';

const PATH_PART = '[a-z0-9]+(?:(?:\\.|__?|-+)[a-z0-9]+)*';
const REGISTRY = new RegExp(`^${PATH_PART}(?::\\d+)?(?:/${PATH_PART})*/?$`);

const optionsSchema = z.object({
  /** The dataset's folder. Defaults to `output`. */
  dataset: z.string().min(1).optional(),
  format: z.enum(FORMAT_NAMES),
  /** A new or empty folder. */
  out: z.string().min(1),
  /** Defaults to `full`. */
  spec: z.enum(SPEC_LEVELS).optional(),
  /** Defaults to `FEATCARVE_BASE_IMAGE`, else to the official image of each task's language. */
  baseImage: z.string().optional(),
  /** What goes before each image's name, such as `ghcr.io/acme`. */
  registry: z.string().optional(),
  /** Defaults to that of the engine that builds the images. */
  platform: z.enum(PLATFORMS).optional(),
  /** For Harbor: where the tests run. Defaults to `compose`. */
  verifier: z.enum(VERIFIER_MODES).optional(),
});

/** A rejected or superseded task is exported only if `ids` names it. */
export interface ExportOptions extends TaskFilter, z.infer<typeof optionsSchema> {
  signal?: AbortSignal;
}

/** Checks the options, and completes them from environment variables. */
export function readOptions(options: ExportOptions): ExportOptions {
  const { format, registry, verifier } = parseOptions(optionsSchema, options);
  // The message does not quote it, since it may hold a password.
  if (registry !== undefined && !REGISTRY.test(registry))
    throw new UsageError(
      '--registry must be the start of an image name, in lower case, such as ghcr.io/acme.',
    );
  if (verifier && format !== 'harbor') throw new UsageError('--verifier is for --format harbor.');
  // The images are for Docker, whichever runtime this machine uses.
  const { baseImage } = readChoice({ runtime: 'docker', baseImage: options.baseImage });
  return { ...options, baseImage, registry: registry?.replace(/\/$/, '') };
}
