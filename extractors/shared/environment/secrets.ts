/** Takes out what may be a credential: the user and query of every URL, and the given values. */
export function redact(text: string, secrets: readonly string[] = []): string {
  const withoutUrls = text
    .replace(/(:\/\/)(?!git@)[^\s/]*@/g, '$1')
    .replace(/(https?:\/\/[^\s?]+)\?[^\s#]*/g, '$1');
  return secrets
    .filter((secret) => secret.length >= 4)
    .reduce((rest, secret) => rest.replaceAll(secret, '***'), withoutUrls);
}

/** The passwords and tokens among package settings. */
export function secretsIn(env: Readonly<Record<string, string>>): string[] {
  return Object.entries(env).flatMap(([name, value]) =>
    name.endsWith('_PASSWORD')
      ? [value]
      : [...value.matchAll(/:\/\/(?:[^\s/:]*:)?([^\s/]+)@/g)].map(([, secret = '']) => secret),
  );
}
