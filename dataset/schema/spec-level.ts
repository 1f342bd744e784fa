// Kept apart from the schemas, so that the command line can offer the levels without loading zod.

/** From the vaguest to the fullest. Each states all that the one before it does. */
export const SPEC_LEVELS = ['fuzzy-1', 'fuzzy-2', 'fuzzy-3', 'full'] as const;
