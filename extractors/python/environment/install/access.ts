import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { PackageAccess } from '../../../../runtime/runtime.js';
import {
  existingPath,
  type HostVariables,
  withNetworkSettings,
} from '../../../shared/environment/package-access.js';
import { parseIni } from '../project/ini.js';

/** uv's settings for reaching packages. Others, such as `UV_PYTHON`, would redirect the install. */
const PASSED = /^UV_(INDEX_\w+|HTTP_\w+|NATIVE_TLS|EXCLUDE_NEWER)$/i;

/** The host's index, proxy and certificate settings, spelled for both pip and uv, whichever they were for. */
export function packageAccess(host: HostVariables = process.env): PackageAccess {
  const pip = pipSettings(host);
  const words = (...values: (string | undefined)[]): string[] =>
    values.join(' ').split(/\s+/).filter(Boolean);
  const unnamed = (index: string): string => index.replace(/^[\w-]+=/, '');

  const index = pip.get('index-url') ?? (host.UV_DEFAULT_INDEX || host.UV_INDEX_URL);
  const extraIndexes = words(pip.get('extra-index-url'), host.UV_EXTRA_INDEX_URL);
  const indexes = [...words(index), ...extraIndexes, ...words(host.UV_INDEX)].map(unnamed);
  const links = [...words(pip.get('find-links')), ...(host.UV_FIND_LINKS?.split(',') ?? [])]
    .map((link) => (/^https?:/.test(link) ? link : existingPath(localPath(link))))
    .filter((link) => link !== undefined);
  const trusted = words(pip.get('trusted-host'), host.UV_INSECURE_HOST).join(' ');
  const certificate = [pip.get('cert'), host.SSL_CERT_FILE, host.REQUESTS_CA_BUNDLE]
    .map(existingPath)
    .find(Boolean);
  const clientCertificate = existingPath(pip.get('client-cert') ?? host.SSL_CLIENT_CERT);
  const timeout = pip.get('timeout') ?? pip.get('default-timeout');
  const proxy = pip.get('proxy');
  const env: HostVariables = {
    // pip takes the best version of any index; uv would stop at the first that has the name.
    UV_INDEX_STRATEGY: pip.has('extra-index-url') ? 'unsafe-best-match' : undefined,
    UV_HTTP_TIMEOUT: timeout && String(Math.ceil(Number(timeout)) || 30),
    ...Object.fromEntries(
      Object.entries(host).filter(([name]) => PASSED.test(name) && name !== 'UV_INDEX_URL'),
    ),
    ...(proxy !== undefined && { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, PIP_PROXY: proxy }),
    PIP_CERT: certificate,
    REQUESTS_CA_BUNDLE: certificate,
    PIP_CLIENT_CERT: clientCertificate,
    SSL_CLIENT_CERT: clientCertificate,
    PIP_INDEX_URL: index && unnamed(index),
    UV_DEFAULT_INDEX: index,
    PIP_EXTRA_INDEX_URL: [...extraIndexes, ...words(host.UV_INDEX)].map(unnamed).join(' '),
    UV_EXTRA_INDEX_URL: extraIndexes.join(' '),
    UV_INDEX: host.UV_INDEX,
    PIP_NO_INDEX: /^(1|true|yes|on)$/i.test(pip.get('no-index') ?? host.UV_NO_INDEX ?? '') ? '1' : undefined,
    PIP_FIND_LINKS: links.map((link) => (link.includes(' ') ? `file://${encodeURI(link)}` : link)).join(' '),
    UV_FIND_LINKS: links.join(','),
    PIP_TRUSTED_HOST: trusted,
    UV_INSECURE_HOST: trusted,
    PIP_TIMEOUT: timeout,
    PIP_RETRIES: pip.get('retries'),
  };
  // A mirror on disk keeps its files in `packages`, beside the index that links to them.
  const folders = indexes
    .filter((url) => !/^https?:/.test(url))
    .map(localPath)
    .flatMap((path) => [path, join(path, '../packages')]);
  return withNetworkSettings(host, { env, certificate, paths: [clientCertificate, ...links, ...folders] });
}

/** Later files win, and variables win over files, as in pip. */
function pipSettings(host: HostVariables): Map<string, string> {
  const home = host.HOME || homedir();
  const standard = [
    '/etc/xdg/pip/pip.conf',
    '/etc/pip.conf',
    join(home, '.pip/pip.conf'),
    join(home, 'Library/Application Support/pip/pip.conf'),
    join(host.XDG_CONFIG_HOME || join(home, '.config'), 'pip/pip.conf'),
  ];
  const files = host.PIP_CONFIG_FILE === '/dev/null' ? [] : standard.concat(host.PIP_CONFIG_FILE || []);
  const inis = files.filter((path) => existsSync(path)).map((path) => parseIni(readFileSync(path, 'utf8')));
  const fromFiles = ['global', 'install'].flatMap((section) =>
    inis.flatMap((ini) => [...(ini.get(section) ?? [])]),
  );
  const fromVariables = Object.entries(host).flatMap(([name, value]): [string, string][] =>
    name.startsWith('PIP_') && value ? [[name.slice('PIP_'.length), value]] : [],
  );
  return new Map(
    [...fromFiles, ...fromVariables].map(([key, value]) => [key.toLowerCase().replaceAll('_', '-'), value]),
  );
}

function localPath(location: string): string {
  return location.startsWith('file:') ? fileURLToPath(location) : location.replace(/^~(?=\/)/, homedir());
}
