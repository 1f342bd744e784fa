import { readFile } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import type Docker from 'dockerode';
import { z } from 'zod';
import { FeatcarveError } from '../../base/errors.js';
import { packagePath } from '../../base/locations.js';
import { withLock } from '../../base/lock.js';
import { packTree } from '../../tree/archive.js';
import { textFile } from '../../tree/tree.js';
import type { PackageAccess, Platform } from '../runtime.js';
import type { EngineConnection } from './containers.js';
import { callEngine, describe, tolerate } from './engine.js';
import { imageTag } from './labels.js';

export interface SystemImage {
  tag: string;
  /** The base image's own PATH, which is where its programs are. */
  path: string | undefined;
}

/** A Debian name, with an optional architecture. apt reads a last `-` as "remove". */
const PACKAGE = /^[a-z0-9][a-z0-9+.-]*[a-z0-9+](:[a-z0-9]+)?$/;
const PROGRAM = /^\w[\w+.-]*$/;
/** The only build arguments that Docker keeps out of an image's history. */
const PROXY_VARIABLE = /^((http|https|ftp|no)_proxy|(HTTP|HTTPS|FTP|NO)_PROXY)$/;

const progressSchema = z.object({
  stream: z.string().default(''),
  errorDetail: z.object({ message: z.string().optional() }).nullish(),
  /** Deprecated, and left out by newer engines. */
  error: z.string().optional(),
});

/** The base image with the platform's packages, pulled and built if need be. */
export async function provideSystem(
  connection: EngineConnection,
  platform: Platform,
  access: PackageAccess,
): Promise<SystemImage> {
  const { docker, scope, lifetime } = connection;
  const packages = packageArguments(platform);
  const base = (await findImage(docker, platform.image)) ?? (await pull(connection, platform.image));
  const dockerfile = await readFile(packagePath('docker', 'Dockerfile'), 'utf8');
  const tag = imageTag('system', scope, base.Id, dockerfile, JSON.stringify(packages));
  await withLock(tag, lifetime.signal, async () => {
    if (await findImage(docker, tag)) return;
    const proxies = Object.entries(access.env).filter(([name]) => PROXY_VARIABLE.test(name));
    const buildargs = { ...Object.fromEntries(proxies), ...packages, BASE_IMAGE: base.Id, SCOPE: scope };
    const context = Readable.from(await packTree(new Map([['Dockerfile', textFile(dockerfile)]])));
    const options = { t: tag, buildargs, networkmode: 'host', forcerm: true, abortSignal: lifetime.signal };
    const failure = await callEngine('build an image', docker.buildImage(context, options).then(findFailure));
    if (failure) {
      throw new FeatcarveError(
        `Cannot add system packages to ${platform.image}: ${failure}\nCheck their names, and that the base image is Debian or Ubuntu and reaches its mirror.`,
      );
    }
  });
  return { tag, path: base.Config?.Env?.find((entry) => entry.startsWith('PATH='))?.slice('PATH='.length) };
}

export function findImage(docker: Docker, name: string): Promise<Docker.ImageInspectInfo | undefined> {
  return callEngine(`look up the image ${name}`, docker.getImage(name).inspect().catch(tolerate(404)));
}

function packageArguments({ packages, fallbackPackages }: Platform): { PACKAGES: string; FALLBACKS: string } {
  const bad =
    [...packages, ...Object.values(fallbackPackages).flat()].find((name) => !PACKAGE.test(name)) ??
    Object.keys(fallbackPackages).find((name) => !PROGRAM.test(name));
  if (bad !== undefined) {
    throw new FeatcarveError(
      `${JSON.stringify(bad)} is no Debian package name. Give one name an entry, such as libxml2-dev.`,
    );
  }
  const fallbacks = Object.entries(fallbackPackages).map(
    ([program, names]) => `${program}=${names.join(',')}`,
  );
  return { PACKAGES: [...new Set(packages)].sort().join(' '), FALLBACKS: fallbacks.sort().join(' ') };
}

async function pull({ docker, lifetime }: EngineConnection, image: string): Promise<Docker.ImageInspectInfo> {
  const failure = await docker
    .pull(image, { abortSignal: lifetime.signal })
    .then(findFailure)
    .catch(describe);
  const pulled = await findImage(docker, image);
  if (pulled) return pulled;
  throw new FeatcarveError(
    `Cannot pull the image ${image}: ${failure ?? 'the engine gave no reason'}\nPull it with docker, name another with --base-image, or pass --runtime local.`,
  );
}

/** A build or pull that fails still answers 200, and reports the failure among its progress. */
async function findFailure(progress: NodeJS.ReadableStream): Promise<string | undefined> {
  let stderr = '';
  for await (const line of createInterface({ input: progress })) {
    if (!line) continue;
    const { stream, errorDetail, error } = progressSchema.parse(JSON.parse(line));
    const failure = errorDetail?.message || error;
    if (failure) return stderr.trim().split('\n').at(-1) || failure;
    // The engine's own error only repeats the command. The cause is on stderr, which it colours red, in pieces of any size.
    if (stream.startsWith('\x1b[91m')) stderr += stripVTControlCharacters(stream);
  }
  return undefined;
}
