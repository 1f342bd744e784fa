import { z } from 'zod';
import type { Seen } from '../probe/protocol/observations.js';

const text = z.string();
const probes = z.array(z.int());

export const seenSchema: z.ZodType<Seen> = z.discriminatedUnion('event', [
  z.object({ event: z.literal('case'), test: text, values: z.record(text, text) }),
  z.object({
    event: z.literal('error'),
    test: text,
    serial: z.int(),
    at: text,
    callee: text,
    arguments: text.nullable(),
    type: text,
    message: text,
    origin: text.nullable(),
    probes,
  }),
  z.object({
    event: z.literal('answers'),
    script: z.int(),
    change: z.record(text, text),
    answers: z.array(z.object({ value: text, error: text, logged: z.array(text), probes })),
  }),
]);
