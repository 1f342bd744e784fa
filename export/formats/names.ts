// In a file of their own, so that the command line can offer the formats without loading any.

export const FORMAT_NAMES = ['featurebench', 'harbor', 'swebench', 'parquet'] as const;

export type FormatName = (typeof FORMAT_NAMES)[number];
