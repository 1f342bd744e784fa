import picomatch from 'picomatch';
import { FeatcarveError } from '../../base/errors.js';
import type { Overrides } from '../../dataset/schema/environment.js';
import { normaliseSubdir } from '../../dataset/schema/identity.js';
import { LANGUAGES } from '../../extractors/registry.js';
import type { Language } from '../../extractors/seam/language.js';
import type { Tree } from '../../tree/tree.js';
import type { Settings } from '../job/settings.js';
import type { Target } from '../job/target.js';

export type LanguageTarget = Target & Required<Pick<Target, 'language'>>;

/** A target for each language that has tests, the one with most test files first. */
export function targetsByLanguage(
  target: Target,
  tree: Tree,
  { feature, tests }: Pick<Settings, 'feature' | 'tests'>,
): [LanguageTarget, ...LanguageTarget[]] {
  const asked = target.language ? [LANGUAGES[target.language]] : Object.values(LANGUAGES);
  const folder = normaliseSubdir(target.overrides.subdir);
  const isInside = (path: string): boolean => folder === '' || path.startsWith(`${folder}/`);
  const present = asked
    .filter((language) => language.detect(tree))
    .map((language) => ({ language, files: language.testFiles(tree).filter(isInside) }))
    .sort((a, b) => b.files.length - a.files.length);
  const [main] = present;
  if (!main) {
    const titles = asked.map(({ title }) => title);
    const lacking = titles.map((title) => `no ${title} files`).join(' and ');
    throw new FeatcarveError(
      `The repository has ${lacking}. featcarve needs a ${titles.join(' or ')} project with tests.`,
    );
  }

  const named = new Map([...tree].filter(([path]) => path === feature?.split('::')[0]?.replace(/^\.\//, '')));
  const isDrawnFrom = tests ? picomatch([...tests], { dot: true }) : () => true;
  const conditions: ((each: (typeof present)[number]) => boolean)[] = [
    ({ language }) => language.detect(named),
    ({ files }) => files.length > 0,
    ({ files }) => files.some((path) => isDrawnFrom(path)),
  ];
  // A condition that no language meets is left for the later stages to explain.
  const [first = main, ...others] = conditions.reduce(
    (kept, condition) => (kept.some(condition) ? kept.filter(condition) : kept),
    present,
  );
  const targetOf = ({ name }: Language): LanguageTarget => ({
    ...target,
    language: name,
    overrides: name === main.language.name ? target.overrides : withoutInstall(target.overrides),
  });
  return [
    targetOf(first.language),
    ...others.filter(({ files }) => files.length > 0).map(({ language }) => targetOf(language)),
  ];
}

/** These name packages and commands, and so can be meant for only one language. */
function withoutInstall({
  install: _,
  packages: _1,
  without: _2,
  setup: _3,
  services: _4,
  ...rest
}: Overrides): Overrides {
  return rest;
}
