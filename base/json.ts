import type { z } from 'zod';

/** Gives nothing for text that is not JSON of this shape. */
export function parseIfValid<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** JSON without its indentation. Any other text is only trimmed. */
export function compactJson(body: string): string {
  return /^\s*[[{] *\n /.test(body)
    ? body
        .trim()
        .replace(/(?<=,) ?\n\s*/g, ' ')
        .replace(/\n\s*/g, '')
    : body.trim();
}
