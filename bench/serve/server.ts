import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { z } from 'zod';
import { cliPath } from '../harness/featcarve.js';

const resultSchema = z.object({
  n_attempt: z.int(),
  patch_sha256: z.string(),
  status: z.string(),
  reason: z.string().nullable(),
  reward: z.number().nullable(),
});

export type Graded = z.infer<typeof resultSchema> & { seconds: number };

export interface Server {
  url: string;
  pid: number;
  /** `seconds` is what the caller waited. */
  grade(prediction: { instance_id: string; model_patch: string; n_attempt?: number }): Promise<Graded>;
  memory(): Promise<NodeJS.MemoryUsage>;
}

/** Runs `featcarve serve` as a user would, and ends it as a service manager would. */
export async function withServer<T>(
  args: readonly string[],
  signal: AbortSignal,
  work: (server: Server) => Promise<T>,
): Promise<T> {
  const node = ['--expose-gc', '--import', new URL('report-memory.js', import.meta.url).href];
  const child = execa(process.execPath, [...node, cliPath, 'serve', '--port', '0', ...args], {
    env: { FEATCARVE_TOKEN: '' },
    ipc: true,
    buffer: { stdout: false, ipc: false },
    reject: false,
    forceKillAfterDelay: false,
  });
  try {
    const failed = child.then(({ stderr }) => Promise.reject(new Error(`featcarve serve: ${stderr}`)));
    const [url] = await Promise.race([once(createInterface(child.stdout), 'line'), failed]);
    return await work({
      url,
      pid: child.pid ?? 0,
      async grade(prediction) {
        signal.throwIfAborted();
        const started = performance.now();
        const response = await fetch(`${url}/grade`, { method: 'POST', body: JSON.stringify(prediction) });
        if (!response.ok) throw new Error(`POST /grade: ${await response.text()}`);
        return {
          ...resultSchema.parse(await response.json()),
          seconds: (performance.now() - started) / 1000,
        };
      },
      async memory() {
        const [usage] = await Promise.all([child.getOneMessage(), child.sendMessage('memory')]);
        return usage as NodeJS.MemoryUsage;
      },
    });
  } finally {
    child.kill();
    await child;
  }
}
