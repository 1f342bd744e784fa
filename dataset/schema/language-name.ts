/** `extractors/registry.ts` has a `Language` for each. `typescript` covers JavaScript. */
export const LANGUAGE_NAMES = ['python', 'typescript'] as const;

export type LanguageName = (typeof LANGUAGE_NAMES)[number];

/** Stored files name every language but Python, which was the only one in the first release. */
export function storedName(language: LanguageName | undefined): LanguageName | undefined {
  return language === 'python' ? undefined : language;
}
