import { groupBy, lookUp } from '../../../base/collections.js';
import type { Edits, Tree, TreeFile } from '../../../tree/tree.js';
import type { CutPlan, DefinitionId, StubBehaviour } from '../../seam/codebase.js';
import { mentioning } from '../../shared/edit/comments.js';
import type { Splice } from '../../shared/edit/source-text.js';
import type { LinkedModules } from '../graph/project.js';
import type { Namespace } from '../graph/symbols.js';
import { isPermanent } from '../syntax/code-text.js';
import type { Module } from '../syntax/module.js';
import { cutManifests } from './manifests.js';
import { Removal } from './removal.js';
import { renameSplices } from './rename.js';
import { cutNodes, withEmptied } from './splices.js';
import { bypass, hasSemicolons, hollow } from './stubs.js';

/** Deletes definitions in place, with their comments, imports and exports. No other byte changes. */
export function cut(project: LinkedModules, plan: CutPlan): Edits {
  const removal = new Removal(project, plan);
  const outermost = [...removal.deleted].filter(({ holder }) => !holder || !removal.deleted.has(holder));
  const mentionsRemoved = mentioning(outermost.map(({ ownName }) => ownName));
  const stubs = groupBy(removal.stubs, ({ module }) => module.path);

  const edits = new Map<string, TreeFile | null>(cutManifests(project, removal.files));
  for (const path of new Set([...removal.nodes.keys(), ...stubs.keys()])) {
    const namespace = lookUp(project.namespaces, path);
    const { source, program } = namespace.module;
    if (removal.files.has(path)) {
      edits.set(path, null);
      continue;
    }
    const removed = withEmptied(program, removal.nodes.get(path) ?? []);
    const splices = [
      ...cutNodes({ source, lineComment: '//', isPermanent, mentionsRemoved }, program, removed),
      ...(stubs.get(path) ?? []).flatMap(hollow),
      ...keepAsModule(namespace, removed),
    ];
    edits.set(path, editedFile(project.tree, namespace.module, splices));
  }
  return edits;
}

/** A file with no import or export would be a script, which cannot be imported. */
function keepAsModule({ module: { source, program } }: Namespace, removed: ReadonlySet<object>): Splice[] {
  const marks = program.body.filter(({ type }) => /^(Import|Export)/.test(type));
  if (!marks.some(({ type }) => type.startsWith('Export')) || !marks.every((node) => removed.has(node)))
    return [];
  const end = source.text.length;
  const last = program.body.at(-1);
  const lead = source.text.endsWith('\n') || (last && removed.has(last)) ? '' : source.newline;
  return [{ start: end, end, text: `${lead}export {}${hasSemicolons(source) ? ';' : ''}${source.newline}` }];
}

export function stub(
  project: LinkedModules,
  ids: ReadonlySet<DefinitionId>,
  behaviour: StubBehaviour,
): Edits {
  const symbols = [...ids].flatMap((id) => project.symbols.get(id) ?? []);
  return new Map(
    [...groupBy(symbols, ({ module }) => module)].map(([module, inModule]) => {
      const splices = inModule.flatMap((symbol) => bypass(symbol, behaviour));
      return [module.path, editedFile(project.tree, module, splices)];
    }),
  );
}

export function rename(project: LinkedModules, ids: ReadonlySet<DefinitionId>): Edits {
  const splices = [...renameSplices(project, ids)];
  return new Map(
    splices.map(([module, inModule]) => [module.path, editedFile(project.tree, module, inModule)]),
  );
}

function editedFile(tree: Tree, { path, source }: Module, splices: readonly Splice[]): TreeFile {
  return { bytes: source.edited(splices), mode: tree.get(path)?.mode ?? 'file' };
}
