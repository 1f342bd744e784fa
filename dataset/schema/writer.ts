// Kept apart from the schemas, so that the command line and the report's page need not load zod.

const PHRASES = {
  generated: 'generated',
  model: 'written by a model',
  agent: 'written by an agent',
  curator: 'revised by a curator',
} as const;

/** A task's `statement_by`, in words. */
export function describeWriter(by: keyof typeof PHRASES = 'generated'): string {
  return PHRASES[by];
}
