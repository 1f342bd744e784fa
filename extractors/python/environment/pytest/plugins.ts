import type { Option } from './options.js';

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

export function pluginsFor(options: readonly Option[], settings: Iterable<string>): string[] {
  const used = [...options.map(({ name, value = '' }) => (name === '-p' ? value : name)), ...settings];
  return Object.entries(PLUGINS)
    .filter(([, pattern]) => used.some((word) => pattern.test(word)))
    .map(([plugin]) => plugin);
}
