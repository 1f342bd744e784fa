import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { PackageAccess } from '../../../../runtime/runtime.js';
import {
  existingPath,
  type HostVariables,
  withNetworkSettings,
} from '../../../shared/environment/package-access.js';

/** npm's settings for reaching packages. Others, such as `prefix` and `omit`, would redirect the install. */
const PASSED = [
  'registry',
  'strict-ssl',
  'proxy',
  'https-proxy',
  'noproxy',
  'fetch-retries',
  'fetch-timeout',
];

/** The host's registry, proxy and certificate settings, as npm reads them. The install script hands them on. */
export function packageAccess(host: HostVariables = process.env): PackageAccess {
  const fromVariable = (key: string): string | undefined =>
    Object.entries(host).find(([name]) => name.toLowerCase() === variableOf(key))?.[1];
  const file = existingPath(fromVariable('userconfig') ?? join(host.HOME || homedir(), '.npmrc'));
  const text = file ? readFileSync(file, 'utf8') : '';
  const named = [...text.matchAll(/\$\{(\w+)\}/g)].map(([, name = '']) => [name, host[name]]);
  const inFile = new Map(
    [...text.matchAll(/^\s*([\w-]+)\s*=\s*"?(.*?)"?\s*$/gm)].map(([, key, value = '']) => [
      key,
      value.replace(/\$\{(\w+)\}/g, (_, name: string) => host[name] ?? ''),
    ]),
  );
  const setting = (key: string): string | undefined => fromVariable(key) || inFile.get(key);
  const certificate = [setting('cafile'), host.NODE_EXTRA_CA_CERTS, host.SSL_CERT_FILE]
    .map(existingPath)
    .find(Boolean);
  const env: HostVariables = {
    // The file has the tokens, under keys that no variable can be named by.
    ...Object.fromEntries(named),
    npm_config_userconfig: file,
    ...Object.fromEntries(PASSED.map((key) => [variableOf(key), setting(key)])),
    NODE_EXTRA_CA_CERTS: certificate,
  };
  return withNetworkSettings(host, { env, certificate, paths: [file] });
}

function variableOf(key: string): string {
  return `npm_config_${key.replaceAll('-', '_')}`;
}
