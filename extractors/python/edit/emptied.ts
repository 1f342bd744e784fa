import { posix } from 'node:path';
import { moduleName } from '../graph/outline.js';
import type { LinkedModules } from '../graph/project.js';
import { moduleOf } from '../graph/resolver.js';
import type { ImportBinding, Namespace } from '../graph/symbols.js';
import { allStatements, type CodeStatement, contentsOf } from '../syntax/statement.js';
import { isInUse, isOffered } from './imports.js';
import type { Removal } from './removal.js';

const BOILERPLATE = new Set<CodeStatement['kind']>([
  'import',
  'exports',
  'docstring',
  'filler',
  'conditional',
]);

/** Whether an import, a list of exports or a conditional has lost all that it was there for. */
export function isEmptied(statement: CodeStatement, namespace: Namespace, removal: Removal): boolean {
  const isAll = <T>(items: readonly T[], isGone: (item: T) => boolean): boolean =>
    items.length > 0 && items.every(isGone);

  switch (statement.kind) {
    case 'import':
      return isAll(bindingsOf([statement], namespace), (binding) => removal.bindings.has(binding));
    case 'exports': {
      const onlyAdds = /^__all__(\s*\+=[^+]*$|\.)/.test(namespace.module.source.slice(statement.header));
      return (
        isAll(statement.listed, (entry) => removal.exports.has(entry)) &&
        (onlyAdds || !isListNeeded(statement, namespace, removal))
      );
    }
    case 'conditional': {
      const contents = contentsOf(statement).filter(
        ({ kind }) => kind !== 'filler' && kind !== 'conditional',
      );
      const lost = bindingsOf(contents, namespace).filter((binding) => removal.bindings.has(binding));
      // As `json = None` is for `import json`.
      const isFallback = ({ kind, names }: CodeStatement): boolean =>
        kind === 'value' && isAll(names, (name) => lost.some(({ entry }) => entry.local === name));
      return isAll(contents, (inner) => removal.statements.has(inner) || isFallback(inner));
    }
    default:
      return false;
  }
}

/** An emptied `__all__` still hides the module's other public names, and other statements may add to it. */
function isListNeeded(list: CodeStatement, { module }: Namespace, removal: Removal): boolean {
  const isPublic = (name: string): boolean => !name.startsWith('_');
  const needsIt = (statement: CodeStatement): boolean =>
    statement.kind === 'import' ||
    statement.names.some(isPublic) ||
    module.source.slice(statement.header).includes('__all__');
  return (
    /[+*]/.test(module.source.slice(list.header)) ||
    [...allStatements(module.body)].some(
      (each) => each !== list && !removal.statements.has(each) && needsIt(each),
    )
  );
}

/** Whether only imports, exports and docstrings are left of a file, and no code that stays has to import it. */
export function isEmptiedFile(
  { module, symbols, bindings }: Namespace,
  project: LinkedModules,
  removal: Removal,
): boolean {
  const name = posix.basename(module.path);
  if (name === '__init__.py' || ![...symbols.values()].some((symbol) => removal.deleted.has(symbol)))
    return false;

  const isGone = (statement: CodeStatement): boolean =>
    removal.statements.has(statement) || BOILERPLATE.has(statement.kind);
  // pytest finds fixtures among the imports of a `conftest.py`.
  const isOfUse = (binding: ImportBinding): boolean =>
    !removal.bindings.has(binding) && (name === 'conftest.py' || isOffered(binding, project));
  if (![...allStatements(module.body)].every(isGone) || bindings.some(isOfUse)) return false;
  if (isNamedBySetting(moduleName(project, module.path), project, removal)) return false;

  return ![...project.targets].some(
    ([binding, { modules }]) =>
      binding.module !== module &&
      modules.includes(moduleOf(module.path)) &&
      !binding.guarded &&
      !removal.bindings.has(binding) &&
      isInUse(binding, project, removal),
  );
}

/** As `ROOT_URLCONF = "shop.urls"` does. */
function isNamedBySetting(dotted: string, { namespaces }: LinkedModules, removal: Removal): boolean {
  const endings = [`"${dotted}"`, `'${dotted}'`];
  return (
    dotted.includes('.') &&
    [...namespaces.values()].some(({ module: { body, source } }) =>
      body.statements.some(
        (statement) =>
          statement.kind === 'value' &&
          !removal.statements.has(statement) &&
          endings.some((ending) => source.text.endsWith(ending, statement.header.end)),
      ),
    )
  );
}

export function bindingsOf(statements: readonly CodeStatement[], { bindings }: Namespace): ImportBinding[] {
  return bindings.filter(({ statement }) => statements.includes(statement));
}
