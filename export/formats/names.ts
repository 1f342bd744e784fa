// Apart from the formats, so that the command line can offer them without loading any.

export const FORMAT_NAMES = ['featurebench', 'harbor', 'swebench', 'parquet'] as const;

export type FormatName = (typeof FORMAT_NAMES)[number];
