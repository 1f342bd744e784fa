import { stripVTControlCharacters } from 'node:util';
import { closure, unique } from '../../../../base/collections.js';
import { normalizeName } from '../dependencies/requirement.js';

/** Why an install failed, and which packages are at fault. */
export type InstallFailure =
  /** `names` has the package, and then those that asked for it. */
  { kind: 'build' | 'versions'; names: string[] } | { kind: 'no-dates' | 'other'; names: [] };

const NOT_BUILT = [
  /Failed to (?:download and )?build [`']([\w.-]+)/,
  /(?:Failed building wheel for|Could not build wheels for|Running setup\.py install for) ([\w.-]+)/,
];
const NO_SOLUTION =
  /No solution found|ResolutionImpossible|No matching distribution|Cannot install|requires a different Python/;

/** Reads the output of both uv and pip. */
export function diagnoseInstall(output: string): InstallFailure {
  const text = stripVTControlCharacters(output);
  if (/missing an upload date|has no publish time|does not provide upload-time/.test(text))
    return { kind: 'no-dates', names: [] };

  // pip does not name a package whose metadata it could not get, but has just said that it is collecting it.
  const collected = [...text.matchAll(/^Collecting ([\w.-]+)(?:.*\(from (.*)\))?/gm)];
  const isUnnamed = /subprocess-exited-with-error|metadata-generation-failed|Error \[Errno 2\]/.test(text);
  const unbuilt =
    NOT_BUILT.map((pattern) => pattern.exec(text)?.[1]).find(Boolean) ??
    (isUnnamed ? collected.at(-1)?.[1] : undefined);
  if (unbuilt) {
    const fromPip = collected.find(([, name = '']) => normalizeName(name) === normalizeName(unbuilt))?.[2];
    const fromUv = /was included because (.*)/.exec(text)?.[1]?.match(/(?<=`)[\w.-]+(?=[`[<>=])/g);
    const askers = fromUv ?? fromPip?.split('->').flatMap((part) => /^\w[\w.-]*/.exec(part) ?? []) ?? [];
    return { kind: 'build', names: unique([unbuilt, ...askers].map(normalizeName)) };
  }
  if (!NO_SOLUTION.test(text)) return { kind: 'other', names: [] };

  const complaint = text
    .slice(text.search(/No solution found|^ERROR: /m))
    .replace(/\n\s*(To fix this|hint:|help:)[\s\S]*/, '');
  const names = [
    ...complaint.matchAll(
      /(?<![\w.-])([A-Za-z][\w.-]*)(?:\[[^\]]*\]|\{[^}]*\})?(?=[<>=~!]=|[<>]\d| was not found| \d[\w.]* depends on)/g,
    ),
    ...complaint.matchAll(
      /(?:versions? of|found for|you require|user requested|depends? on) ([A-Za-z][\w.-]*\w)/g,
    ),
  ].sort((a, b) => a.index - b.index);
  const own = unique(names.map(([, name = '']) => normalizeName(name))).filter((name) => name !== 'python');
  const askersOf = (name: string): string[] =>
    [...complaint.matchAll(/requirement ([\w.-]+)\S* \(from ([\w.-]+)\)/g)].flatMap(
      ([, asked = '', asker = '']) => (normalizeName(asked) === name ? normalizeName(asker) : []),
    );
  return { kind: 'versions', names: [...closure(own, askersOf)] };
}
