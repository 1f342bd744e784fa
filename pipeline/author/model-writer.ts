import type { Server } from '../../execution/model/server.js';
import { NO_TOKENS } from '../../execution/model/tokens.js';
import { answerSchema } from './answer.js';
import { showNotes, showPatches } from './briefing.js';
import { INSTRUCTIONS } from './instructions.js';
import type { Writer, Writing } from './writer.js';

/** A capable model thinks for minutes, and a large feature has a long statement. */
const SECONDS = 1800;

export function modelWriter(server: Server): Writer {
  return {
    by: 'model',
    name: `The model ${server.model}`,
    identity: [server.url, server.model],
    async write(material, corrections): Promise<Writing> {
      const completion = await server.complete({
        topic: material.files.task.id,
        instructions: INSTRUCTIONS,
        input: `${showPatches(material)}\n\n${showNotes(material)}\n\nNow write the issue. Answer with the JSON alone.`,
        schema: answerSchema,
        corrections,
        seconds: SECONDS,
      });
      if (completion.status !== 'replied')
        return { status: 'failed', cause: completion.cause, tokens: NO_TOKENS };
      const { text, isCutOff, tokens } = completion;
      return isCutOff
        ? { status: 'failed', cause: "its answer was cut off at the server's limit on tokens", tokens }
        : { status: 'written', text, tokens };
    },
  };
}
