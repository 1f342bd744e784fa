import { type GitContext, withVariables } from '../../tree/git.js';

export interface Credentials {
  username: string;
  password: string;
}

const HELPER = `!f() { printf 'username=%s\\npassword=%s\\n' "$FEATCARVE_GIT_USER" "$FEATCARVE_GIT_PASSWORD"; }; f`;

/**
 * Hands credentials to git for one host, through the environment. Left in the URL, they would show
 * in the process list and the clone's config, and the user's own credential helper would save them.
 */
export function withCredentials(context: GitContext, url: string, credentials: Credentials): GitContext {
  const helpers = ['credential.helper=', `credential.${new URL(url).origin}.helper=${HELPER}`];
  return withVariables(
    { ...context, config: [...(context.config ?? []), ...helpers] },
    { FEATCARVE_GIT_USER: credentials.username, FEATCARVE_GIT_PASSWORD: credentials.password },
  );
}

/**
 * Hides the credentials of every URL in a text, also of one that lost a slash by being taken for a path,
 * and the given ones wherever a server has echoed them.
 */
export function redact(text: string, { username = '', password = '' }: Partial<Credentials> = {}): string {
  // The user name may be the token, but hiding a short one such as `git` would only garble the text.
  return [password, username.length >= 8 ? username : '']
    .filter((secret) => secret !== '')
    .reduce((rest, secret) => rest.replaceAll(secret, '***'), text)
    .replace(/(:\/\/?)[^\n]*@/g, '$1***@')
    .replace(/(:\/\/[^\s?]*\?)[^\s'"]+/g, '$1***');
}
