import { Redis } from 'ioredis';
import { FeatcarveError, UsageError } from '../../base/errors.js';

const FIRST_CONTACT_MS = 10_000;
const RETRY_MS = 1000;

/** Fails at once if nothing answers. After that it waits for a server that restarts. The caller disconnects it. */
export async function connect(url: string, warn: (message: string) => void): Promise<Redis> {
  const address = URL.canParse(url) ? new URL(url) : undefined;
  if (
    !address?.hostname ||
    !['redis:', 'rediss:'].includes(address.protocol) ||
    !/^(\/\d*)?$/.test(address.pathname)
  )
    throw new UsageError('--queue takes the URL of a Redis server, such as redis://localhost:6379.');

  const redis = new Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => RETRY_MS,
    connectTimeout: FIRST_CONTACT_MS,
  });
  const failed = new Promise<never>((_, reject) => {
    redis.on('error', reject);
    setTimeout(() => reject(new Error('no answer')), FIRST_CONTACT_MS).unref();
  });
  try {
    await Promise.race([redis.connect(), failed]);
  } catch (error) {
    redis.disconnect();
    const { message, code } = error as NodeJS.ErrnoException;
    // Only the host is named, since the URL may hold a password.
    throw new FeatcarveError(
      `Cannot use Redis at ${address.host} (${code ?? message}). Start it, or correct --queue.`,
    );
  }
  redis.on('reconnecting', () =>
    warn(`The connection to Redis at ${address.host} broke. Waiting for it to come back.`),
  );
  return redis;
}
