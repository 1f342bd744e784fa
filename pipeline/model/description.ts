import { z } from 'zod';
import { type Prompt, shortened } from './prompt.js';

export interface DescriptionRequest {
  /** A definition's qualified name and its source. */
  name: string;
  code: string;
}

const INSTRUCTIONS =
  'You get a definition that has no documentation. Describe it for a programmer who must write it ' +
  'without seeing it: what it is for, what it takes and what it gives, in one paragraph of at most 80 ' +
  'words. Say what a caller can observe, and not how it works inside. Write plain sentences, with no ' +
  'code, calls or local variables. Answer with JSON alone, as {"description": "text"}.';

const MOST_CHARACTERS = 800;

/** At least four words, which start no heading or list, and end as a sentence does. */
const PARAGRAPH = /^[\p{L}`]\S*( \S+){3,}[.!]["')]?$/u;

/** Fences, prompts, assignments, calls with arguments and subscripts. A bare name is not code. */
const CODE = /```|>>>|[={}]|\w\((?!s?\))|\w\[/;

/** A shorter line, such as `return total`, can turn up in a sentence by chance. */
const TELLING_LINE = 20;

export function descriptionJob({ name, code }: DescriptionRequest): Prompt<{ description: string }> {
  const lines = code
    .split('\n')
    .map(oneLine)
    .filter((line) => line.length >= TELLING_LINE);
  const description = z
    .string()
    .max(MOST_CHARACTERS)
    .overwrite(oneLine)
    .refine((text) => !CODE.test(text) && !lines.some((line) => text.includes(line)), 'it has code in it')
    .refine((text) => PARAGRAPH.test(text), 'it is not a paragraph');
  return {
    topic: name,
    instructions: INSTRUCTIONS,
    input: `The definition ${name}:\n\n${shortened(code)}`,
    schema: z.object({ description }),
  };
}

function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}
