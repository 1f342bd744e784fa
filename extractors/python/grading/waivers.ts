import { fileOfTest } from '../../../dataset/schema/test-id.js';
import { NOTICE_KINDS, type Submission } from '../../seam/grading.js';

// `eval` runs the reference solution to learn what the guard must let through. An exported grader has no reference,
// so this guesses from the source, and errs on the side of letting through.

const NEEDS: readonly (readonly [kinds: string[], pattern: RegExp])[] = [
  [['wildcard'], /\bANY\b|\b__eq__ *=/],
  [
    ['context', 'stack', 'source'],
    /getsource|findsource|linecache|code_context|f_locals|co_consts|f_globals(?!\W+(get\W+)?__)|\btraceback\b|exc_info=|\.exception\(/,
  ],
  [['rigging'], /^[ \t]*(from|import) +(_?pytest|pluggy|unittest|doctest)\b|def pytest_|DiscoverRunner/m],
  [['probing'], /get_objects|get_referrers|settrace|setprofile|_current_frames/],
  [['doctest'], /__doc__ *(\S?=|\.)/],
  [
    ['writing', 'altered'],
    /\bopen\(|\.write_(text|bytes)\(|\bshutil\b|sqlite|os\.(remove|rename|replace)|\.unlink\(/,
  ],
];
const READS = /\bopen\(|\.read_(text|bytes)\(|\bshutil\b/;
const EQUALS = /^([ \t]*)def __eq__\(.*\n((?:\1[ \t].*\n|[ \t]*\r?\n)*)/gm;
const DEFINED = /^(?:class|def) (\w+)/gm;
/** As a value, and not as the way to a folder. */
const OWN_FILE = /(?<!(dirname|abspath|realpath)\()__file__(?!\)\.(parent|resolve|absolute|with_name))/;
const WRITES = /\.write|\bshutil\b|sqlite|chmod|\.touch\(|utime|os\.link|open\([^)]*['"][wa]b?\+?['"]/;

/** The kinds of notice to waive: for the reference itself, always, and where it or the solution changes a file. */
export function guessWaivers({ task, solved }: Pick<Submission, 'task' | 'solved'>): {
  all: string[];
  always: string[];
  by_file: Record<string, string[]>;
} {
  const [tests, graded] = [
    new Set(task.protected),
    new Set([...task.fail_to_pass, ...task.pass_to_pass].map(fileOfTest)),
  ];
  const texts = [...solved].flatMap(([path, { bytes }]) =>
    path.endsWith('.py') ? [{ path, text: String(bytes) }] : [],
  );
  const source = texts.filter(({ path }) => !tests.has(path));
  const inTests = (pattern: RegExp, files: ReadonlySet<string>): boolean =>
    texts.some(({ path, text }) => files.has(path) && pattern.test(text));
  const open = source.filter(({ text }) => hasOpenEquality(text));
  const openNames = new Set(open.flatMap(({ text }) => [...text.matchAll(DEFINED)].map(([, name]) => name)));
  const namesOpen = (text: string): boolean =>
    openNames.size > 0 && (text.match(/\w+/g) ?? []).some((word) => openNames.has(word));
  const handsOnItself = inTests(OWN_FILE, graded);
  const kindsOf = (text: string): string[] => [
    ...NEEDS.flatMap(([kinds, pattern]) => (pattern.test(text) ? kinds : [])),
    ...(namesOpen(text) ? ['wildcard'] : []),
    ...(handsOnItself && READS.test(text) ? ['source'] : []),
  ];
  return {
    all: NOTICE_KINDS,
    always: [
      ...(texts.some(({ path, text }) => graded.has(path) && namesOpen(text)) ? ['wildcard'] : []),
      ...(inTests(WRITES, tests) ? ['altered'] : []),
      ...(inTests(/(patch|setattr)(\.object)?\(\W?(_?pytest|unittest)/, tests) ? ['rigging'] : []),
    ],
    by_file: Object.fromEntries(
      source.map(({ path, text }) => [path, kindsOf(text)] as const).filter(([, kinds]) => kinds.length > 0),
    ),
  };
}

/** An `__eq__` that compares nothing builds a query or a matcher, and may well be true of anything. */
function hasOpenEquality(text: string): boolean {
  return [...text.matchAll(EQUALS)].some(
    ([, , body = '']) => !/[=!]=|__eq__| is other\b/.test(body) || /lambda/.test(body),
  );
}
