import type { z } from 'zod';

export const QUEUE_NAME = 'featcarve';
/** The version of a job's data, which is `{ format, order }` with the request as `order`. A worker refuses any other. */
export const JOB_FORMAT = 2;

/** Work that can be sent through the queue. Doing it twice must do no harm. */
export interface JobKind<Request, Answer> {
  name: string;
  request: z.ZodType<Request>;
  answer: z.ZodType<Answer>;
}
