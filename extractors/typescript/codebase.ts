import { lookUp } from '../../base/collections.js';
import { oncePer } from '../../base/once-per.js';
import type { Tree } from '../../tree/tree.js';
import type { Codebase, DefinitionId } from '../seam/codebase.js';
import type { TracedSuite } from '../seam/project.js';
import { filledLines } from '../shared/edit/source-text.js';
import { cut, rename, stub } from './edit/cut.js';
import { hideData } from './edit/test-data.js';
import { declare } from './graph/declare.js';
import { internals } from './graph/internals.js';
import { locate, locateTest } from './graph/locate.js';
import { body, codeLines, outline, outlineFile } from './graph/outline.js';
import { linkModules } from './graph/project.js';
import { registrationsOf } from './graph/registrations.js';
import type { Declaration } from './graph/symbols.js';
import { conventions } from './settings/conventions.js';
import { tokenize } from './syntax/tokens.js';

export function readCodebase(tree: Tree, suite: TracedSuite): Codebase {
  const project = linkModules(tree, suite);
  const { namespaces } = project;
  const symbolOf = (id: DefinitionId): Declaration => lookUp(project.symbols, id);
  return {
    conventions,
    definitions: new Map([...project.symbols].map(([id, { definition }]) => [id, definition])),
    edges: project.edges,
    leftAlone: project.leftAlone,
    roleOf: project.roleOf,
    locate: (location) => locate(namespaces, location),
    locateTest: (test) => locateTest(namespaces, test),
    cut: (plan) => cut(project, plan),
    hideData: (plan) => hideData(project, plan),
    stub: (functions, behaviour) => stub(project, functions, behaviour),
    rename: (ids) => rename(project, ids),
    body: (id) => body(symbolOf(id)),
    internals: (id) => internals(symbolOf(id)),
    tokenize,
    declare: (ids) => declare(project, ids),
    outline: oncePer((id: DefinitionId) => outline(project, symbolOf(id))),
    registrations: (id) => registrationsOf(project, symbolOf(id)),
    outlineFile: oncePer((file: string) => outlineFile(project, file)),
    codeLines(file) {
      const module = namespaces.get(file)?.module;
      return module ? codeLines(module) : filledLines(lookUp(tree, file).bytes);
    },
  };
}
