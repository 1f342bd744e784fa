import { requirementName } from '../dependencies/requirement.js';
import type { PytestOption } from './options.js';

/** Each plugin, with the options, settings and `-p` modules that pytest only knows once it is installed. */
const PLUGINS: Readonly<Record<string, RegExp>> = {
  'pytest-asyncio': /^(--asyncio-mode$|asyncio_|pytest_asyncio\b)/,
  'pytest-benchmark': /^--benchmark-/,
  'pytest-black': /^--black$/,
  'pytest-cov': /^(--cov(-|$)|--no-cov|pytest_cov\b)/,
  'pytest-django': /^(--(ds|reuse-db|no-?migrations)|DJANGO_SETTINGS_MODULE)$/,
  'pytest-doctestplus': /^(--doctest-(plus|rst)$|doctest_plus$)/,
  'pytest-env': /^env$/,
  'pytest-flake8': /^--flake8$/,
  'pytest-forked': /^--forked$/,
  'pytest-html': /^--(html|self-contained-html)$/,
  'pytest-instafail': /^--instafail$/,
  'pytest-isort': /^--isort$/,
  'pytest-json-report': /^--json-report/,
  'pytest-mypy': /^--mypy$/,
  'pytest-random-order': /^--random-order/,
  'pytest-randomly': /^(--randomly-|(pytest_)?randomly$)/,
  'pytest-rerunfailures': /^--(reruns|only-rerun)/,
  'pytest-ruff': /^--ruff/,
  'pytest-socket': /^--(disable-socket|allow-hosts|allow-unix-socket)$/,
  'pytest-timeout': /^(--)?timeout([-_]|$)/,
  'pytest-xdist': /^(-n|--numprocesses|--dist|--maxprocesses|xdist(\..*)?)$/,
};

/** Plugins by the fixture that tests ask them for. The first is added, unless the project has chosen another. */
const FIXTURES: Readonly<Record<string, readonly string[]>> = {
  mocker: ['pytest-mock'],
  benchmark: ['pytest-benchmark', 'pytest-speed', 'pytest-codspeed'],
  httpserver: ['pytest-httpserver', 'pytest-localserver'],
  requests_mock: ['requests-mock'],
};

/** The plugins without which these test files fail or are skipped, whether or not the project says so. */
export function pluginsUsedIn(texts: readonly string[], declared: readonly string[]): string[] {
  const occurs = (pattern: string): boolean => texts.some((text) => new RegExp(pattern).test(text));
  const isOwn = (fixture: string): boolean => occurs(`def ${fixture}\\(|name=["']${fixture}["']`);
  const isArgument = (fixture: string): boolean => occurs(`def test\\w*\\([^)]*\\b${fixture}\\s*[,:)]`);
  const isParameter = (fixture: string): boolean => occurs(`parametrize\\([^)]*\\b${fixture}\\b`);
  return [
    ...Object.entries(FIXTURES)
      .filter(([fixture]) => isArgument(fixture) && !isOwn(fixture) && !isParameter(fixture))
      .filter(([, plugins]) => !declared.some((text) => plugins.includes(requirementName(text))))
      .flatMap(([, plugins]) => plugins.slice(0, 1)),
    ...(occurs('\\bmark\\.django_db\\b') ? ['pytest-django'] : []),
    ...(occurs('\\bmark\\.asyncio\\b') ? ['pytest-asyncio'] : []),
  ];
}

export function pluginsFor(options: readonly PytestOption[], settings: Iterable<string>): string[] {
  const used = [...options.map(({ name, value = '' }) => (name === '-p' ? value : name)), ...settings];
  return Object.entries(PLUGINS)
    .filter(([, pattern]) => used.some((word) => pattern.test(word)))
    .map(([plugin]) => plugin);
}
