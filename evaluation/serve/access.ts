import { timingSafeEqual } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { BlockList, isIP } from 'node:net';
import { UsageError } from '../../base/errors.js';
import { sha256 } from '../../base/fingerprint.js';
import { TOKEN_VARIABLE } from './defaults.js';
import { Refusal } from './refusal.js';

const SHORTEST_TOKEN = 16;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

interface Access {
  host: string;
  token?: string;
}

function isLoopback(address: string): boolean {
  const version = isIP(address);
  return version !== 0 && LOOPBACK.check(address, version === 6 ? 'ipv6' : 'ipv4');
}

/** The address to listen on. A name is resolved here, so that the address which is checked is the one in use. */
export async function chooseAddress({ host, token }: Access): Promise<string> {
  const cure = `Set ${TOKEN_VARIABLE} to a secret, such as the output of "openssl rand -hex 24".`;
  if (token !== undefined && (token.length < SHORTEST_TOKEN || /[^\x21-\x7e]/.test(token)))
    throw new UsageError(`A token has ${SHORTEST_TOKEN} or more ASCII characters, and no space. ${cure}`);
  const { address } = await lookup(host.replace(/^\[(.*)\]$/, '$1')).catch(() => {
    throw new UsageError(`${host} is not an address or a known name. Give --host one of this machine.`);
  });
  if (token === undefined && !isLoopback(address))
    throw new UsageError(`Whoever reaches ${host} could run code here, so it needs a token. ${cure}`);
  return address;
}

/**
 * A web page can send requests to loopback. Its browser then names the page's origin, unless the page has
 * pointed its own name at this machine, which shows in `Host`.
 */
export function refuseBrowsers(headers: Headers, { host, token }: Access): void {
  if (headers.has('origin') || (headers.get('sec-fetch-site') ?? 'none') !== 'none')
    throw new Refusal('forbidden', 'This server takes no request from a web page.');
  const name = (headers.get('host') ?? '').toLowerCase().replace(/:\d+$/, '');
  const isOurs =
    name === 'localhost' || name === host.toLowerCase() || isLoopback(name.replace(/[[\]]/g, ''));
  if (token === undefined && !isOurs) {
    throw new Refusal(
      'forbidden',
      `Without a token, the Host header must name loopback. Start the server with ${TOKEN_VARIABLE} to use another name.`,
    );
  }
}

export function requireToken(headers: Headers, { token }: Access): void {
  if (token === undefined) return;
  const given = /^Bearer +(\S+)$/i.exec(headers.get('authorization') ?? '')?.[1];
  const digest = (text: string): Buffer => Buffer.from(sha256(text));
  if (given !== undefined && timingSafeEqual(digest(given), digest(token))) return;
  throw new Refusal(
    'unauthorized',
    given === undefined ? 'Send the header "Authorization: Bearer TOKEN".' : 'The token is wrong.',
    { 'www-authenticate': 'Bearer' },
  );
}
