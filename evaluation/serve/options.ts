import { z } from 'zod';
import { parseOptions } from '../../base/parse-options.js';
import type { TaskFilter } from '../../dataset/read/dataset.js';
import type { RunOptions } from '../../execution/options.js';
import { commonOptionsSchema, text, texts } from '../run/options.js';
import { DEFAULTS } from './defaults.js';

const count = z.int().positive();

const optionsSchema = commonOptionsSchema
  .omit({ visibleTests: true })
  .extend({
    /** Every request but the health check must then carry it. A host that is not loopback needs one. */
    token: text,
    /** Leaves out of results all that a hidden test or a solution could have written. */
    scoresOnly: z.boolean(),
    /** Docker: Debian packages to add for episodes. */
    apt: texts,
  })
  .partial()
  .extend({
    host: text.default(DEFAULTS.host),
    /** 0 takes a free one. */
    port: z.int().min(0).max(65535).default(DEFAULTS.port),
    /** Requests that may wait for one of the `jobs`. */
    maxQueue: z.int().min(0).default(DEFAULTS.maxQueue),
    maxBodyMb: count.max(500).default(DEFAULTS.maxBodyMb),
    /** Repositories that are kept open. */
    maxWarm: count.default(DEFAULTS.maxWarm),
    maxEpisodes: z.int().min(0).default(DEFAULTS.maxEpisodes),
    /** Seconds without a request after which an episode is closed. */
    episodeIdle: z.number().positive().default(DEFAULTS.episodeIdle),
    /** The most seconds that a command of an episode may take. */
    commandTimeout: z.number().positive().default(DEFAULTS.commandTimeout),
  });

export interface ServeOptions extends RunOptions, TaskFilter, z.input<typeof optionsSchema> {
  /** The server runs until this aborts. */
  signal: AbortSignal;
  onListening?(url: string): void;
}

export type ServeSettings = ServeOptions & z.output<typeof optionsSchema>;

export function withDefaults(options: ServeOptions): ServeSettings {
  return { ...options, ...parseOptions(optionsSchema, options) };
}
