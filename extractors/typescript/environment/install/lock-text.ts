import { unique } from '../../../../base/collections.js';
import type { InstallerChoice } from './managers.js';

/** In a stored lock file, it stands for the registry of whichever machine installs. */
export const ANY_REGISTRY = 'https://registry.invalid';

const ARCHIVE = /^https?:\/\/.*\/-\/.*\.tgz/;
/** A scope may have a registry of its own, but every other package comes from the default one. */
const UNSCOPED_ARCHIVE = /resolved"?:? ?"(https?:\/\/[^\s"@]+)\/[^\s"@/]+\/-\/[^\s"]+\.tgz/g;

/** A lock file as it may be stored: with no credential, and no address of a default registry. */
export function portableLock(text: string, { name }: InstallerChoice, registry: string | undefined): string {
  const lock = withAnyRegistry(text.replace(/(https?:\/\/)[^\s/"']*@/g, '$1'), registry);
  return name === 'npm' ? withoutOtherRegistries(lock) : lock;
}

/** Yarn 1 fetches each archive from the address in its lock file, which no setting redirects. */
export function withAnyRegistry(lock: string, own?: string): string {
  const named = [...lock.matchAll(UNSCOPED_ARCHIVE)].map(([, registry = '']) => registry);
  const given = own ? [own.replace(/\/\/[^/]*@/, '//').replace(/\/+$/, '')] : [];
  return unique([...given, ...named]).reduce(
    (text, registry) =>
      text
        .replaceAll(`${registry}/`, `${ANY_REGISTRY}/`)
        .replaceAll(encodeURIComponent(`${registry}/`), encodeURIComponent(`${ANY_REGISTRY}/`)),
    lock,
  );
}

/** Without an address, npm asks whichever registry is set for the package's scope. */
function withoutOtherRegistries(lock: string): string {
  const isElsewhere = (key: string, value: unknown): boolean =>
    key === 'resolved' &&
    typeof value === 'string' &&
    ARCHIVE.test(value) &&
    !value.startsWith(`${ANY_REGISTRY}/`);
  return `${JSON.stringify(
    JSON.parse(lock, (key, value: unknown) => (isElsewhere(key, value) ? undefined : value)),
    null,
    2,
  )}\n`;
}
