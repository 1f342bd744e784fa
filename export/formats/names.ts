// In a file of their own, so that the command line can offer the formats without loading any.

export const FORMAT_NAMES = ['featurebench', 'harbor', 'swebench', 'parquet'] as const;

export type FormatName = (typeof FORMAT_NAMES)[number];

export const PLATFORMS = ['linux/amd64', 'linux/arm64'] as const;

/** Where Harbor runs the tests, and what keeps them off the network. */
export const VERIFIER_MODES = ['compose', 'no-network', 'shared'] as const;

export type VerifierMode = (typeof VERIFIER_MODES)[number];
