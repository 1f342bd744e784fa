import type { Tree, TreeFile } from '../../../tree/tree.js';
import type { LineRanges } from '../../seam/test-run.js';
import { canaryCode } from './canaries.js';
import { callIfDefined, GLOBALS, type Probe } from './globals.js';
import { type Addition, applyAdditions } from './insertions.js';
import { probeFunctions, probeLines, probeLoading } from './probes.js';
import { runsAsCode, SourceFile } from './source-file.js';
import { declaresTests, findTestCalls, type TestCall } from './test-calls.js';

export interface Instrumentation {
  trace?: boolean;
  watch?: LineRanges;
  canary?: { name: string; files: ReadonlySet<string> };
  /** Files that a solution wrote. They are not even parsed. */
  untrusted?: ReadonlySet<string>;
  /** Adds anything else to these files. */
  extra?: { files: ReadonlySet<string>; add(file: SourceFile): void };
}

export interface Instrumented {
  /** Only those that changed. */
  files: Tree;
  /** What each of those got. */
  additions: Map<string, Addition[]>;
  probes: Probe[];
  /** The files that plainly declare tests. */
  testFiles: string[];
}

const NAMED_AS_TEST = /[._-](test|spec)\.\w+$|(^|\/)(tests?|__tests__|specs?)[/.]/;
const MENTIONS_TESTS = /\b([xf]?(describe|it)|test|suite|specify)(\.\w+)*\s*[(`]/;

interface Marked {
  path: string;
  file: TreeFile;
  additions: Addition[];
  isTest: boolean;
}

/** Most runs only mark the tests, and most files are the same from run to run. */
const markedFiles = new WeakMap<Buffer, Marked>();

/** Adds to a project's code what a run needs. The calls that declare tests are always marked, to give them ids. */
export function instrument(tree: Tree, request: Instrumentation): Instrumented {
  const [files, additions] = [new Map<string, TreeFile>(), new Map<string, Addition[]>()];
  const [probes, testFiles]: [Probe[], string[]] = [[], []];
  for (const [path, original] of tree) {
    if (request.untrusted?.has(path)) continue;
    const isPlain = !(
      request.trace ||
      request.watch?.[path] ||
      request.canary?.files.has(path) ||
      request.extra?.files.has(path)
    );
    const known = isPlain ? markedFiles.get(original.bytes) : undefined;
    const isKnown = known?.path === path && known.file.mode === original.mode;
    const marked = isKnown ? known : instrumentFile(path, original, isPlain ? undefined : request, probes);
    if (isPlain) markedFiles.set(original.bytes, marked);
    if (marked.isTest) testFiles.push(path);
    if (marked.additions.length === 0) continue;
    files.set(path, marked.file);
    additions.set(path, marked.additions);
  }
  return { files, additions, probes, testFiles };
}

function instrumentFile(
  path: string,
  original: TreeFile,
  request: Instrumentation | undefined,
  probes: Probe[],
): Marked {
  const mayHoldTests =
    runsAsCode(path, original) &&
    (NAMED_AS_TEST.test(path) || MENTIONS_TESTS.test(original.bytes.toString()));
  const file = request || mayHoldTests ? SourceFile.open(path, original) : undefined;
  if (!file) return { path, file: original, additions: [], isTest: false };

  const calls = mayHoldTests ? findTestCalls(path, file.text, file.program) : [];
  const isTest = declaresTests(calls);
  const ranges = request?.watch?.[path];
  if (request?.extra?.files.has(path)) request.extra.add(file);
  let ending = request?.trace || ranges ? probeLoading(file) : '';
  if (request?.trace) probeFunctions(file, probes);
  else if (ranges) probeLines(file, ranges, probes);
  if (isTest || /\.(test|spec)\.\w+$/.test(path)) markTests(file, calls);
  if (request?.canary?.files.has(path)) ending += canaryCode(file, calls, request.canary.name);
  const additions = file.additions(ending);
  return {
    path,
    file: { ...original, bytes: Buffer.from(applyAdditions(file.text, additions)) },
    additions,
    isTest,
  };
}

function markTests({ insertions }: SourceFile, calls: readonly TestCall[]): void {
  for (const { id, kind, statement } of calls) {
    if (kind !== 'test') continue;
    const start = `${callIfDefined(GLOBALS.declaring, id)},`;
    // An arrow function must still give its value.
    if (statement.type !== 'ExpressionStatement') insertions.wrap(statement, `(${start}`, ')');
    else insertions.wrap(statement.expression, start, `,${callIfDefined(GLOBALS.declaring)}`);
  }
}
