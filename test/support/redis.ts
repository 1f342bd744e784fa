import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { execa, type ResultPromise } from 'execa';

/** A Redis server of our own on loopback. It keeps nothing on disk. */
export interface RedisServer {
  url: string;
  /** Kills it, with all that it holds, and starts another in its place. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function startRedis(password: string): Promise<RedisServer> {
  const port = await freePort();
  let server: ResultPromise;

  async function start(): Promise<void> {
    const flags = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--requirepass', password];
    server = execa('redis-server', flags, { reject: false, buffer: false });
    await new Promise<void>((ready, fail) => {
      server.stdout?.on('data', (chunk: Buffer) => chunk.includes('Ready to accept') && ready());
      void server.then(({ shortMessage }) => fail(new Error(`redis-server did not start: ${shortMessage}`)));
    });
  }
  async function stop(): Promise<void> {
    server.kill('SIGKILL');
    await server;
  }
  await start();
  return { url: `redis://:${password}@127.0.0.1:${port}`, stop, restart: () => stop().then(start) };
}
