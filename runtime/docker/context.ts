import { readFile } from 'node:fs/promises';
import { Agent } from 'node:https';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import type Docker from 'dockerode';
import { z } from 'zod';
import { MachineError } from '../../base/errors.js';
import { sha256 } from '../../base/fingerprint.js';
import { parseIfValid } from '../../base/json.js';

const configSchema = z.object({ currentContext: z.string() });

const metaSchema = z.object({
  Endpoints: z.object({ docker: z.object({ Host: z.string(), SkipTLSVerify: z.boolean().default(false) }) }),
});

/** The context that the `docker` command would use. None stands for `DOCKER_HOST` or the default socket. */
export async function currentContext(): Promise<string | undefined> {
  if (process.env.DOCKER_HOST) return undefined;
  const name =
    process.env.DOCKER_CONTEXT || (await readJson(configPath('config.json'), configSchema))?.currentContext;
  return name && name !== 'default' ? name : undefined;
}

/** How to reach a context's engine. dockerode knows only the variables. */
export async function contextOptions(name: string): Promise<Docker.DockerOptions> {
  const id = sha256(name);
  const file = configPath('contexts', 'meta', id, 'meta.json');
  const endpoint = (await readJson(file, metaSchema))?.Endpoints.docker;
  if (!endpoint) throw new MachineError(`${file} is missing or names no engine`);

  const [, socketPath] = /^(?:unix|npipe):\/\/(.+)$/.exec(endpoint.Host) ?? [];
  if (socketPath) return { socketPath };
  const url = URL.canParse(endpoint.Host) ? new URL(endpoint.Host) : undefined;
  if (!url?.hostname || !['tcp:', 'ssh:'].includes(url.protocol))
    throw new MachineError(`the host in ${file} is no unix://, tcp:// or ssh:// address`);

  const { hostname: host, port } = url;
  if (url.protocol === 'ssh:') {
    const username = decodeURIComponent(url.username) || userInfo().username;
    const sshOptions = { agent: process.env.SSH_AUTH_SOCK };
    return { protocol: 'ssh', host, port: port || 22, username, sshOptions };
  }
  const agent = await tlsAgent(configPath('contexts', 'tls', id, 'docker'), endpoint.SkipTLSVerify);
  const protocol = agent ? 'https' : 'http';
  return { protocol, host, port: port || (agent ? 2376 : 2375), ...(agent && { agent }) };
}

/** As for `docker`, either a certificate or the wish to skip verification turns TLS on. */
async function tlsAgent(folder: string, skipsVerification: boolean): Promise<Agent | undefined> {
  const [ca, cert, key] = await Promise.all(
    ['ca', 'cert', 'key'].map((name) => readFile(join(folder, `${name}.pem`)).catch(() => undefined)),
  );
  if (!ca && !cert && !skipsVerification) return undefined;
  return new Agent({ ca, cert, key, rejectUnauthorized: !skipsVerification });
}

function configPath(...parts: string[]): string {
  return join(process.env.DOCKER_CONFIG || join(homedir(), '.docker'), ...parts);
}

async function readJson<T>(file: string, schema: z.ZodType<T>): Promise<T | undefined> {
  return parseIfValid(await readFile(file, 'utf8').catch(() => ''), schema);
}
