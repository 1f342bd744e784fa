import { groupBy, unique } from '../../../base/collections.js';
import type { TestId } from '../../../dataset/schema/test-id.js';
import { type Tree, textFile } from '../../../tree/tree.js';
import { GLOBALS } from '../instrument/globals.js';
import type { RunnerName } from '../settings/schema.js';
import type { Script } from './scripts.js';

/** The name by which a script's code has the `Steps` of `probe/observe/replay.ts`. */
export const STEPS = '__steps';

export interface Replay {
  script: Script;
  /** What to try in place of its words and numbers. */
  options: Record<string, string[]>;
}

/**
 * Test files that run scripts. Each takes the place of the file that its scripts come from, so the runner finds it
 * and compiles it as it would that one. Nothing else of that file is left, so a script has no help that it does not show.
 */
export function replayFiles(
  replays: readonly Replay[],
  runner: RunnerName,
): { files: Tree; tests: TestId[] } {
  const numbered = replays.map((replay, number) => ({ ...replay, number, title: `example ${number}` }));
  const files = [...groupBy(numbered, ({ script }) => script.file)].map(([path, group]) => {
    const lines = [
      ...unique(group.flatMap(({ script }) => script.imports.map(({ code }) => code))),
      ...(runner === 'vitest'
        ? [`import { test as __test } from 'vitest';`, `${GLOBALS.observed}.declare = __test;`]
        : []),
      ...group.map(({ script, options, number, title }) => {
        const body = `async (${STEPS}) => {\nconst { console } = ${STEPS};\n${bodyOf(script)}\n}`;
        return `${GLOBALS.observed}.test('${title}', ${number}, ${JSON.stringify(options)}, ${body});`;
      }),
    ];
    return [path, textFile(`${lines.join('\n')}\n`)] as const;
  });
  return { files: new Map(files), tests: numbered.map(({ script, title }) => `${script.file}::${title}`) };
}

function bodyOf({ steps }: Script): string {
  const lines = steps.map(({ kind, code, reads }, place) => {
    if (kind !== 'question') return `${code};\nawait ${STEPS}.done();`;
    // To answer `a` with `a` would say nothing.
    const known = steps
      .slice(0, place)
      .flatMap(({ declares }) => declares)
      .filter((name) => !(reads.has(name) && name === code));
    return `await ${STEPS}.ask(async () => [(${code})], () => ({ ${unique(known).join(', ')} }));`;
  });
  return lines.join('\n');
}
