import { lookUp } from '../../base/collections.js';
import { oncePer } from '../../base/once-per.js';
import type { Environment } from '../../runtime/runtime.js';
import type { Tree } from '../../tree/tree.js';
import type { Codebase, DefinitionId } from '../seam/codebase.js';
import { filledLines } from '../shared/edit/source-text.js';
import { cut, rename, stub } from './edit/cut.js';
import { extractStandalone } from './edit/standalone.js';
import { hideData } from './edit/test-data.js';
import { declare } from './graph/declare.js';
import { internals } from './graph/internals.js';
import { locate, locateTest } from './graph/locate.js';
import { migratedTables, tableName } from './graph/migrations.js';
import { body, codeLines, moduleDocumentation, moduleName, outline } from './graph/outline.js';
import { type LinkedModules, linkModules } from './graph/project.js';
import { registrationsOf } from './graph/registrations.js';
import { assignRoles, type SourceLayout } from './graph/roles.js';
import { conventions } from './settings/conventions.js';
import { isAnnotationScope } from './syntax/annotation-scopes.js';
import { parseFiles } from './syntax/read-files.js';
import type { Module } from './syntax/statement.js';
import { tokenize } from './syntax/tokens.js';

export async function readCodebase(
  tree: Tree,
  environment: Environment,
  layout: SourceLayout,
): Promise<Codebase> {
  const roleOf = assignRoles(tree.keys(), layout);
  const files = new Map(
    [...tree].filter(
      ([path, { mode }]) => path.endsWith('.py') && mode !== 'symlink' && roleOf(path) !== 'other',
    ),
  );
  const { modules, leftAlone } = await parseFiles(files, environment);
  const { importRoots, moduleFolders } = layout;
  const project = linkModules({ modules, paths: [...files.keys()], importRoots, moduleFolders, roleOf });
  return codebaseOf(project, tree, leftAlone);
}

export function codebaseOf(project: LinkedModules, tree: Tree, leftAlone: Codebase['leftAlone']): Codebase {
  const moduleAt = (file: string): Module => lookUp(project.namespaces, file).module;
  const tables = oncePer(() => migratedTables(tree));
  return {
    conventions,
    definitions: new Map([...project.symbols].map(([id, { definition }]) => [id, definition])),
    edges: project.edges,
    leftAlone,
    roleOf: project.roleOf,
    locate(location) {
      const module = project.namespaces.get(location.file)?.module;
      return module && isAnnotationScope(module, location) ? undefined : locate(project, location);
    },
    locateTest: (test) => locateTest(project, test),
    cut: (plan) => cut(project, tree, plan),
    hideData: (plan) => hideData(project, tree, plan),
    stub: (functions, behaviour) => stub(project, tree, functions, behaviour),
    rename: (ids) => rename(project, tree, ids),
    extractStandalone: (keep) => extractStandalone(project, tree, keep),
    body: (id) => body(lookUp(project.symbols, id)),
    internals: (id) => internals(lookUp(project.symbols, id)),
    tokenize,
    declare: (ids) => declare(project, ids),
    outline: oncePer((id: DefinitionId) => outline(project, lookUp(project.symbols, id))),
    registrations: (id) => registrationsOf(project, lookUp(project.symbols, id)),
    isMigrated: (id) => tables().size > 0 && tables().has(tableName(lookUp(project.symbols, id))),
    outlineFile: oncePer((file: string) => ({
      name: moduleName(project, file),
      documentation: moduleDocumentation(moduleAt(file)),
    })),
    codeLines: (file) =>
      project.namespaces.has(file) ? codeLines(moduleAt(file)) : filledLines(lookUp(tree, file).bytes),
  };
}
