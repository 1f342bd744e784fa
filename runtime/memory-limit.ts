import { UsageError } from '../base/errors.js';

/** The bytes that the user allows one command, if they have said. Each runtime has a default of its own. */
export function memoryLimit(): number | undefined {
  const { FEATCARVE_MEMORY_MB: typed } = process.env;
  if (!typed) return undefined;
  if (/^[1-9]\d{1,8}$/.test(typed)) return Number(typed) * 2 ** 20;
  throw new UsageError(`FEATCARVE_MEMORY_MB is ${JSON.stringify(typed)}. Set it to megabytes, such as 8192.`);
}
