import { posix } from 'node:path';
import { functionOfTest } from '../../../dataset/schema/test-id.js';
import type { Tree } from '../../../tree/tree.js';
import type { Codebase, DefinitionId } from '../../seam/codebase.js';
import type { TracedSuite } from '../../seam/project.js';
import { type Module, readModule } from '../syntax/module.js';
import { isCode, isDeclarationFile } from '../syntax/parse.js';
import { nameOf } from '../syntax/tree.js';
import { readBindings, readRequire } from './bindings.js';
import { type Links, link } from './links.js';
import { Paths, withoutExtension } from './paths.js';
import { Resolver } from './resolver.js';
import { assignRoles, type Role } from './roles.js';
import { declareStatements } from './statements.js';
import { type Declaration, emptyNamespace, type Namespace } from './symbols.js';
import { declareTests } from './tests.js';
import { markTraits } from './traits.js';

/** A project's modules, with every name resolved. */
export interface LinkedModules extends Links {
  tree: Tree;
  namespaces: ReadonlyMap<string, Namespace>;
  symbols: ReadonlyMap<DefinitionId, Declaration>;
  resolver: Resolver;
  paths: Paths;
  leftAlone: Codebase['leftAlone'];
  roleOf(file: string): Role;
}

/** A longer line is of minified code, or of data. */
const MAX_LINE = 20_000;

export function linkModules(tree: Tree, suite: TracedSuite): LinkedModules {
  const roleOf = assignRoles(tree, suite);
  const paths = new Paths(tree);
  const modules: Module[] = [];
  const leftAlone: { file: string; reason: string }[] = [];
  for (const [path, file] of tree) {
    if (!isCode(path) || isDeclarationFile(path) || file.mode === 'symlink' || roleOf(path) === 'other')
      continue;
    const isMinified =
      roleOf(path) === 'source' && `${file.bytes}`.split('\n').some(({ length }) => length > MAX_LINE);
    const module = isMinified ? { reason: 'it is minified or generated' } : readModule(path, file);
    if ('reason' in module) leftAlone.push({ file: path, reason: module.reason });
    else modules.push(module);
  }

  const collected = new Set(suite.tests.map(functionOfTest));
  const known = defaultNames(
    modules.filter(({ path }) => roleOf(path) === 'source'),
    paths,
  );
  const namespaces = new Map(
    modules.map((module) => {
      const namespace = emptyNamespace(module, roleOf(module.path) === 'test' ? 'test' : 'source');
      const defaultName = known.get(module.path) ?? nameAfterFile(module.path);
      if (namespace.role === 'test') declareTests(namespace, collected, defaultName);
      else declareStatements(namespace, module.program.body, defaultName);
      return [module.path, namespace];
    }),
  );
  const symbols = new Map([...namespaces.values()].flatMap((namespace) => [...namespace.symbols]));
  const resolver = new Resolver(namespaces, paths);
  const project = {
    tree,
    namespaces,
    symbols,
    resolver,
    paths,
    leftAlone,
    roleOf,
    ...link(namespaces, resolver, paths),
  };
  markTraits(project);
  return project;
}

/** What the source calls each file's default export, which may have no name of its own. */
function defaultNames(modules: readonly Module[], paths: Paths): Map<string, string> {
  const names = new Map<string, string>();
  for (const module of modules) {
    const imports = emptyNamespace(module, 'source');
    for (const statement of module.program.body) {
      if (statement.type !== 'VariableDeclaration') readBindings(imports, statement);
      else for (const declarator of statement.declarations) readRequire(imports, declarator);
    }
    for (const { specifier, path, local, exported, node } of imports.bindings) {
      const isDefault =
        path.join() === 'default' || (path.length === 0 && node.type === 'VariableDeclarator');
      const file = isDefault && specifier !== undefined ? paths.resolve(module.path, specifier) : undefined;
      const name = nameOf(local) ?? exported;
      if (file && name && name !== 'default' && !names.has(file)) names.set(file, name);
    }
  }
  return names;
}

function nameAfterFile(path: string): string {
  const name = posix.basename(withoutExtension(path).replace(/\/index$/, ''));
  return name.replace(/[^\p{L}\d_$]+(.?)/gu, (_, letter: string) => letter.toUpperCase()) || 'default';
}
