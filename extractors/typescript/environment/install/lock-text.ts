import { type InstallerChoice, PUBLIC_REGISTRY } from './managers.js';

const REGISTRY_ARCHIVE = /^https?:\/\/.*\/-\/.*\.tgz/;

/** A lock file as it may be stored: with no credential, and no address of the registry that this machine uses. */
export function portableLock(text: string, { name }: InstallerChoice, registry: string | undefined): string {
  const withoutUser = (url: string): string => url.replace(/(https?:\/\/)[^\s/"']*@/g, '$1');
  const own = withoutUser(registry ?? PUBLIC_REGISTRY).replace(/\/+$/, '');
  const lock = withoutUser(text)
    .replaceAll(`${own}/`, `${PUBLIC_REGISTRY}/`)
    .replaceAll(encodeURIComponent(`${own}/`), encodeURIComponent(`${PUBLIC_REGISTRY}/`));
  return name === 'npm' ? withoutOtherRegistries(lock) : lock;
}

/** Without an address, npm asks whichever registry is set for the package's scope. */
function withoutOtherRegistries(lock: string): string {
  const isElsewhere = (key: string, value: unknown): boolean =>
    key === 'resolved' &&
    typeof value === 'string' &&
    REGISTRY_ARCHIVE.test(value) &&
    !value.startsWith(`${PUBLIC_REGISTRY}/`);
  return `${JSON.stringify(
    JSON.parse(lock, (key, value: unknown) => (isElsewhere(key, value) ? undefined : value)),
    null,
    2,
  )}\n`;
}
