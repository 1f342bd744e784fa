/** An option of pytest's command line, with its value if it has one. */
export interface PytestOption {
  name: string;
  value: string | undefined;
}

export interface PytestCommandLine {
  options: PytestOption[];
  positionals: string[];
}

const oneOf = (...patterns: string[]): RegExp => new RegExp(`^--(${patterns.join('|')})$`);

const SHORT_WITH_VALUE = 'kmpocWrn';
const WITH_VALUE = oneOf(
  'ignore|ignore-glob|deselect|import-mode|doctest-glob|doctest-report|rootdir|confcutdir|basetemp|config-file',
  'ds|dc|asyncio-mode|override-ini|pythonwarnings|maxfail|tb|color|code-highlight|capture|show-capture|durations|durations-min',
  'verbosity|junit-?xml|junit-?prefix|result-?log|report-log|pastebin|log-(?!disable$).+|html|css|debug|pdbcls',
  'cov|cov-(report|config|fail-under|context|precision)|numprocesses|maxprocesses|dist|tx|rsyncdir|timeout',
  'reruns|reruns-delay|only-rerun|rerun-except|(randomly|random-order)-(seed|bucket)|lfnf|last-failed-no-failures',
);
const DROPPED_SHORT = /^-[xvqrlsncdf]$/;
const DROPPED = oneOf(
  // Parallel runs, coverage, random order and reruns
  'numprocesses|maxprocesses|dist|tx|rsync.*|max-(worker|slave)-restart|maxschedchunk|(no-)?loadscope-reorder',
  'looponfail|forked|boxed|cov|cov-.+|no-cov.*|randomly-.+|random-order.*|random|reruns.*|only-rerun|rerun-except',
  'force-flaky|max-runs|min-passes|no-(success-)?flaky-report|retries|retry-delay|flake-finder|flake-runs',
  // Stopping early, or choosing tests by an earlier run
  'exitfirst|maxfail|lf|last-failed.*|lfnf|ff|failed-first|nf|new-first|sw.*|stepwise.*|cache-.+|testmon.*|pdb.*|trace',
  // What is printed or written
  'verbose|verbosity|quiet|color|code-highlight|tb|full-?trace|(no-)?showlocals|show-capture|capture|durations.*',
  'no-header|no-summary|no-fold-skipped|force-short-summary|xfail-tb|disable-(pytest-)?warnings|debug|pastebin',
  'junit-?xml|junit-?prefix|result-?log|report-log|log-(file|cli).*|html|css|self-contained-html|json-report.*',
  'alluredir|instafail|force-sugar|emoji|md-report.*',
  // Linters posing as tests
  'flake8|flakes|black|mypy|mypy-ignore-missing-imports|pylint.*|ruff.*|isort|pep8|pycodestyle|pydocstyle',
  // What every run sets for itself
  'rootdir|confcutdir|basetemp|config-file|pyargs',
);
const DROPPED_SETTING =
  /^(addopts|testpaths|pythonpath|required_plugins|cache_dir|log_file.*|log_cli.*|junit_.*|console_output_style|verbosity_.*)$/;

/** `isPath` settles whether the word after an unknown option is its value or something to collect. */
export function parseCommandLine(
  words: readonly string[],
  isPath: (word: string) => boolean,
): PytestCommandLine {
  const line: PytestCommandLine = { options: [], positionals: [] };
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') line.positionals.push(...rest.splice(0));
    else if (word.startsWith('--')) line.options.push(longOption(word, rest, isPath));
    else if (word.startsWith('-')) line.options.push(...shortOptions(word.slice(1), rest));
    else line.positionals.push(word);
  }
  return line;
}

/** False for an option that changes how a run goes or reads, rather than which tests there are. */
export function isKeptOption({ name, value = '' }: PytestOption): boolean {
  if (name === '-W' || name === '--pythonwarnings') return !/^e(rror)?(:|$)/.test(value.trim());
  if (name === '-o' || name === '--override-ini') return isKeptSetting(value.replace(/=.*/s, ''));
  if (name === '-p') return !/^(pytest_)?(xdist|cov|randomly|random_order|rerunfailures)\b/.test(value);
  return !DROPPED_SHORT.test(name) && !DROPPED.test(name);
}

export function isKeptSetting(key: string): boolean {
  return !DROPPED_SETTING.test(key);
}

/** A long option is joined to its value, which pytest could otherwise take for a path. */
export function optionWords({ name, value }: PytestOption): string[] {
  if (value === undefined) return [name];
  return name.startsWith('--') ? [`${name}=${value}`] : [name, value];
}

function longOption(word: string, rest: string[], isPath: (word: string) => boolean): PytestOption {
  const equals = word.indexOf('=');
  if (equals > 0) return { name: word.slice(0, equals), value: word.slice(equals + 1) };
  const [next] = rest;
  const isFlag = /^--(doctest-modules|pyargs|strict(-.+)?|verbose|quiet|exitfirst|showlocals)$/.test(word);
  const hasValue =
    next !== undefined && !next.startsWith('-') && !isFlag && (WITH_VALUE.test(word) || !isPath(next));
  return { name: word, value: hasValue ? rest.shift() : undefined };
}

function shortOptions(letters: string, rest: string[]): PytestOption[] {
  const [letter] = letters;
  if (letter === undefined) return [];
  const name = `-${letter}`;
  if (SHORT_WITH_VALUE.includes(letter))
    return [{ name, value: letters.slice(1).replace(/^=/, '') || rest.shift() }];
  return [{ name, value: undefined }, ...shortOptions(letters.slice(1), rest)];
}
