import { UsageError } from '../../base/errors.js';
import type { Tree } from '../../tree/tree.js';

/** A shorter value, such as the `none` that a local server takes, could also be an ordinary word in the code. */
export const SHORTEST_SECRET = 8;

/** Values by the names of their variables. */
export type SecretValues = Readonly<Record<string, string>>;

export function readSecrets(names: readonly string[]): SecretValues {
  return Object.fromEntries(
    names.map((name) => {
      const value = process.env[name];
      if (value) return [name, value];
      // If it does not look like a variable's name, it may be the secret itself.
      const which = /^[A-Z_][A-Z0-9_]*$/.test(name) ? name : 'A variable that --secret names';
      throw new UsageError(`${which} is not set. Export it, and give --secret its name, not its value.`);
    }),
  );
}

/** Puts `<NAME>` in place of each value, also where JSON or a URL has escaped it. */
export function redact(bytes: Buffer, secrets: SecretValues): Buffer {
  // The longest first, since one value may hold another.
  const hidden = Object.entries(secrets)
    .filter(([, value]) => value.length >= SHORTEST_SECRET)
    .sort(([, a], [, b]) => b.length - a.length);
  let text = bytes.toString('latin1');
  for (const [name, value] of hidden) {
    for (const form of [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value)])
      text = text.replaceAll(Buffer.from(form).toString('latin1'), () => `<${name}>`);
  }
  return Buffer.from(text, 'latin1');
}

export function redactText(text: string, secrets: SecretValues): string {
  return redact(Buffer.from(text), secrets).toString();
}

/** Gives plain files, and drops symlinks. */
export function redactFiles(tree: Tree, secrets: SecretValues): Tree {
  const files = [...tree].filter(([, { mode }]) => mode !== 'symlink');
  return new Map(files.map(([path, { bytes }]) => [path, { bytes: redact(bytes, secrets), mode: 'file' }]));
}
