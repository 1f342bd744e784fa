import { z } from 'zod';
import { type Prompt, shortened } from '../../execution/model/prompt.js';

export interface SubjectsRequest {
  /** A test file's path and content. */
  file: string;
  text: string;
  /** The project's definitions that it uses. */
  names: readonly string[];
}

const INSTRUCTIONS =
  'You get a test file and a list of names from the project that it tests. Choose the names that the ' +
  'file is about: those whose behaviour its assertions check. Leave out those that it only uses to set ' +
  'up, to run or to inspect something else. Answer with JSON alone, as {"subjects": ["name"]}, and ' +
  'spell each name as the list does.';

export function subjectsJob({ file, text, names }: SubjectsRequest): Prompt<{ subjects: string[] }> {
  const name = z.enum(names, 'a name that was not offered');
  return {
    topic: file,
    instructions: INSTRUCTIONS,
    input: `The file ${file}:\n\n${shortened(text)}\n\nThe names: ${JSON.stringify(names)}`,
    schema: z.object({ subjects: z.array(name).max(names.length) }),
  };
}
