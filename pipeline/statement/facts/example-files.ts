import { posix } from 'node:path';
import { asPattern } from '../../../base/as-pattern.js';
import { codeBlock, codeSpan } from '../../../base/markdown.js';
import type { Example } from '../../../extractors/seam/observation.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import type { Draft } from './draft.js';

const MAX_FILE = 600;
const MAX_FILES = 4;
const WRITTEN = /\btmp\w*( \/ |\.join\()(['"])[^'"]*\2|(['"])[^'"]*\3(?=\)\.write)/g;

/** The short files that examples read and that only come with the hidden tests. Without them an answer shows nothing. */
export function exampleFileFacts(
  { graph, workspace, withTests }: FeatureEvidence,
  examples: readonly Example[],
): Draft[] {
  const code = examples
    .flatMap(({ setUp, given = '', transcript }) => [...setUp, given, transcript])
    .join('\n');
  // One of the same name that an example writes is another file.
  const reading = code.replace(WRITTEN, '').split('\n');
  const isNamed = (file: string): boolean =>
    reading.some((line) => new RegExp(`['"/ ]${asPattern(posix.basename(file))}(['" ]|$)`).test(line));
  const hidden = [...(withTests ?? [])].filter(([file]) => !workspace.has(file) && !graph.files.has(file));
  return hidden
    .flatMap(([file, { bytes }]) =>
      bytes.length <= MAX_FILE && isNamed(file) ? { file, text: `${bytes}` } : [],
    )
    .filter(({ text }) => text.trim() !== '' && !/[^\P{Cc}\r\n\t]|\uFFFD/u.test(text))
    .slice(0, MAX_FILES)
    .map(({ file, text }) => ({
      ...{ kind: 'example', level: 'fuzzy-3', section: 'context', symbols: [], tests: [] },
      text: `In the examples, ${codeSpan(file)} holds:\n\n${codeBlock(text.replaceAll('\r\n', '\n').trimEnd(), 'text')}`,
    }));
}
