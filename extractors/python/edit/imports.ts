import { posix } from 'node:path';
import type { ImportUse } from '../graph/links.js';
import type { LinkedModules } from '../graph/project.js';
import type { Resolution } from '../graph/resolver.js';
import type { ImportBinding } from '../graph/symbols.js';
import { isReExport } from '../graph/traits.js';
import type { Removal } from './removal.js';

/** Whether a name goes through something that is gone. */
export function leadsNowhere({ symbols, modules, bindings }: Resolution, removal: Removal): boolean {
  return (
    symbols.some((symbol) => removal.deleted.has(symbol)) ||
    modules.some((module) => removal.files.has(`${module}.py`)) ||
    bindings.some((binding) => removal.bindings.has(binding))
  );
}

export function isBroken(binding: ImportBinding, project: LinkedModules, removal: Removal): boolean {
  const target = project.targets.get(binding);
  // In a package's `__init__.py`, `from . import name` finds itself first.
  const bindings = target?.bindings.filter((other) => other !== binding) ?? [];
  return target !== undefined && leadsNowhere({ ...target, bindings }, removal);
}

export function isInUse(binding: ImportBinding, project: LinkedModules, removal: Removal): boolean {
  const survives = ({ statement, reference }: ImportUse): boolean =>
    !removal.statements.has(statement) &&
    !removal.references.has(reference) &&
    !(reference.inBody && removal.stubs.has(statement));
  return [...(project.users.get(binding) ?? [])].some(survives);
}

/** Whether the cut has broken an import, or taken its last use. */
export function isDangling(binding: ImportBinding, project: LinkedModules, removal: Removal): boolean {
  if (removal.bindings.has(binding) || !binding.statement.ownsLines) return false;
  const isUsed = isInUse(binding, project, removal);
  // A caller that can do without the feature keeps its attempt to import it.
  if (isBroken(binding, project, removal)) return !(binding.guarded && isUsed);
  if (isUsed || binding.entry.local === '*') return false;
  // An import that was unused before the cut stays, since it may be there for its side effects.
  const wasWanted = hadUse(binding, project) || wasRepeated(binding, removal);
  return wasWanted && !isOffered(binding, project) && !isPassedOn(binding, project, removal);
}

/** Whether an import is part of its module's interface. */
export function isOffered(binding: ImportBinding, project: LinkedModules): boolean {
  const { entry, module, guarded } = binding;
  if (!isReExport(binding, project)) return false;
  const listed = project.namespaces.get(module.path)?.listed;
  const isDeclared = listed?.has(entry.local) || (entry.hasAlias && entry.local === entry.name);
  if (isDeclared || posix.basename(module.path) !== '__init__.py') return true;
  // Without `__all__`, a package offers what it imports from the project.
  return !listed && !guarded && project.targets.get(binding)?.modules.length !== 0;
}

function hadUse(binding: ImportBinding, project: LinkedModules): boolean {
  const uses = [...(project.users.get(binding) ?? [])];
  return uses.some(({ module }) => module === binding.module);
}

/** Removed code imported the name again for itself, which made this import look used. */
function wasRepeated({ module, entry }: ImportBinding, removal: Removal): boolean {
  return module.body.statements
    .filter((statement) => removal.statements.has(statement))
    .flatMap(({ references }) => references)
    .some(({ origin }) => typeof origin === 'object' && origin.local === entry.local);
}

function isPassedOn(binding: ImportBinding, project: LinkedModules, removal: Removal): boolean {
  return [...project.targets].some(
    ([other, { bindings }]) =>
      other !== binding && bindings.includes(binding) && !removal.bindings.has(other),
  );
}
