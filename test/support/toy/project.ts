import type { Project } from '../../../extractors/seam/project.js';
import type { FileNotes } from '../../../extractors/seam/study.js';
import type { RunRequest, TestRun } from '../../../extractors/seam/test-run.js';
import type { Tree } from '../../../tree/tree.js';
import { toyCodebase } from './codebase.js';
import { runToyTests } from './runner.js';
import { calledBy, parse, roleOf } from './syntax.js';

export type RunToy = (tree: Tree, request: RunRequest) => TestRun;

/** A project with none of the optional abilities: no examples, no mutants and no level 2. */
export function toyProject(run: RunToy = runToyTests): Project {
  return {
    identity: 'toy',
    language: 'toy' as Project['language'],
    tests: {
      run: async (tree, request) => run(tree, request),
      repeatedly: (tree, work) => work(async (request) => run(tree, request)),
    },
    readCodebase: async (tree) => toyCodebase(tree),
    findInvalid: async (tree) => findUndefinedCalls(tree),
    study: async (files) => study(files),
    findInstalledCopies: async () => new Map(),
    cure: () => undefined,
    environment: 'Nothing can be imported.',
    grader: { findSteering: unused, run: unused, faultOf: unused, review: unused },
    exec: unused,
    withAgentSandbox: unused,
  };
}

/** Like a compiler, it checks the whole tree, and not only the files that changed. */
function findUndefinedCalls(tree: Tree): Map<string, string> {
  const blocks = parse(tree);
  const names = new Set(blocks.map(({ name }) => name));
  return new Map(
    blocks
      .filter(({ file }) => roleOf(file) === 'source')
      .flatMap((block) => calledBy(block).map((name) => ({ file: block.file, name })))
      .filter(({ name }) => !names.has(name))
      .map(({ file, name }) => [file, `${name} is not defined`]),
  );
}

function study(files: Tree): Map<string, FileNotes> {
  const notes = new Map(
    [...files.keys()].map((file): [string, FileNotes] => [file, { mentions: [], guards: [], data: [] }]),
  );
  for (const { file, body } of parse(files)) {
    for (const { line, code } of body) {
      const [, text] = /^(?:say|expect) "(.*)"/.exec(code) ?? [];
      if (text === undefined) continue;
      notes.get(file)?.mentions.push({ line, kind: 'text', value: text });
    }
  }
  return notes;
}

function unused(): never {
  throw new Error('Extraction does not need this.');
}
