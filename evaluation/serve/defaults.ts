/** Apart from the options' schema, so that `--help` need not load it. */
export const DEFAULTS = {
  host: '127.0.0.1',
  port: 8642,
  maxQueue: 256,
  maxBodyMb: 16,
  maxWarm: 16,
  maxEpisodes: 64,
  episodeIdle: 900,
  commandTimeout: 300,
} as const;

export const TOKEN_VARIABLE = 'FEATCARVE_TOKEN';
