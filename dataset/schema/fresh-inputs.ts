import { z } from 'zod';

/** `run` only prepares, `show` asks for a value, and `raise` for an error. */
export const stepSchema = z.object({ kind: z.enum(['run', 'show', 'raise']), code: z.string() });

/** `fresh-inputs.json`: short programs that are in no test and no statement, with the reference's answers. */
export const freshInputsSchema = z.looseObject({
  format: z.literal(1),
  /** Statements that run once, before all inputs. */
  prelude: z.array(z.string()),
  inputs: z.array(
    z.looseObject({
      steps: z.array(stepSchema),
      /** One for each step that asks. */
      answers: z.array(z.string()),
    }),
  ),
});

export type Step = z.infer<typeof stepSchema>;
export type FreshInputs = z.infer<typeof freshInputsSchema>;
export type FreshInput = FreshInputs['inputs'][number];
