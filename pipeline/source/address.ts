import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { UsageError } from '../../base/errors.js';
import { type Credentials, redact } from './credentials.js';

export interface Address {
  kind: 'remote' | 'folder';
  /** `owner/name`; the owner of anything on this machine is `local`. */
  name: string;
  /** Safe to print and store. For a folder, its absolute path. */
  url: string;
  /** What the URL held. A function, so that logging or serialising an address cannot show it. */
  credentials?: () => Credentials;
}

const PROTOCOLS = ['https:', 'http:', 'ssh:', 'git:', 'file:'];
const HAS_SCHEME = /^[a-z][a-z0-9+.-]*:\/\//i;
const SCP_STYLE = /^(?:[\w.+~][\w.+~-]*@)?(?:\w[\w.-]*|\[[\da-f:]+\]):(?![:-])([^@]+)$/i;
const GITHUB_NAME = /^(?:github\.com\/)?([a-z\d][\w-]*\/(?!\.+$)[\w.-]+?)(?:\.git)?$/i;
const FORMS = 'Give a git URL, owner/name on GitHub, or a local folder.';

/** Reads a git URL, `owner/name` on GitHub, or a folder. A folder that exists wins over `owner/name`. */
export function parseAddress(input: string, baseDir: string = process.cwd()): Address {
  const text = input.trim();
  if (text === '' || text.startsWith('-') || /\p{Cc}/u.test(text)) throw notAnAddress(text);
  if (HAS_SCHEME.test(text)) return fromUrl(text);

  const path = resolve(baseDir, text.replace(/^~(?=\/|$)/, homedir));
  if (existsSync(path)) return fromFolder(path);

  const scpPath = SCP_STYLE.exec(text)?.[1];
  if (scpPath) return { kind: 'remote', name: nameFrom(scpPath, 'remote'), url: text };
  const name = GITHUB_NAME.exec(text)?.[1];
  if (name) return { kind: 'remote', name, url: `https://github.com/${name}` };
  if (/@.*[:/]|:.*@/.test(text) && !/^[./~]/.test(text)) throw notAnAddress(text);
  throw new UsageError(`There is no folder ${path}. ${FORMS}`);
}

function fromFolder(path: string): Address {
  if (!statSync(path).isDirectory()) throw new UsageError(`${path} is a file, not a folder. ${FORMS}`);
  const url = realpathSync(path).replace(/(?<=.)\/\.git$/, '');
  return { kind: 'folder', name: nameFrom(basename(url), 'local'), url };
}

function fromUrl(text: string): Address {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !PROTOCOLS.includes(url.protocol) || url.hostname.startsWith('-')) throw notAnAddress(text);
  const path = percentDecode(url.pathname).replace(/\/+(\.git\/*)?$/, '');
  if (url.protocol === 'file:') return { kind: 'remote', name: nameFrom(basename(path), 'local'), url: text };
  // A slash, `?` or `#` in a password moves the rest of it into the part of the URL that we print.
  if ((url.pathname + url.search + url.hash).includes('@') || url.username.startsWith('-')) {
    throw notAnAddress(text);
  }

  const credentials = { username: percentDecode(url.username), password: percentDecode(url.password) };
  // An SSH user is an account such as `git`, whereas an HTTP user is often the token itself.
  const isHttp = url.protocol.startsWith('http');
  Object.assign(url, { username: isHttp ? '' : url.username, password: '', search: '', hash: '' });
  if (isHttp && url.hostname === 'github.com') url.pathname = githubPath(path, url);

  const address: Address = { kind: 'remote', name: nameFrom(path, url.hostname), url: url.href };
  const hasSecret = isHttp && (credentials.username !== '' || credentials.password !== '');
  return hasSecret ? { ...address, credentials: () => credentials } : address;
}

/** One spelling for each GitHub repository, so that it is cached and stored once. */
function githubPath(path: string, url: URL): string {
  const name = GITHUB_NAME.exec(path.slice(1))?.[1];
  if (name) return name;
  throw new UsageError(
    `${url.href} is not a repository's own address. Give owner/name, and a branch or commit as the ref.`,
  );
}

function nameFrom(path: string, defaultOwner: string): string {
  const parts = path.split('/').filter((part) => part !== '' && part !== '.git');
  const name = parts.at(-1)?.replace(/\.git$/, '') ?? 'repository';
  return `${parts.at(-2) ?? defaultOwner}/${name}`;
}

function notAnAddress(text: string): UsageError {
  const shown = redact(text).replace(/^(?!.*:\/\/).*@/s, '***@');
  return new UsageError(`${JSON.stringify(shown)} is not a repository address. ${FORMS}`);
}
