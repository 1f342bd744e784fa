import { groupBy } from '../../../collections.js';
import type { Edits, Tree, TreeFile } from '../../../tree/tree.js';
import type { CutPlan, DefinitionId, StubBehaviour } from '../../codebase.js';
import type { Project } from '../graph/project.js';
import type { Namespace } from '../graph/symbols.js';
import { ownName } from '../graph/traits.js';
import type { Splice } from '../syntax/source-text.js';
import type { Block, Module, Statement } from '../syntax/statement.js';
import { type BlockCut, cutBlock } from './blocks.js';
import { cutList } from './lists.js';
import { planRemoval, type Removal } from './removal.js';
import { bypassBody, replaceBody } from './stubs.js';

/** Deletes definitions in place. No byte outside the removed code and its trimmings changes. */
export function cut(project: Project, tree: Tree, plan: CutPlan): Edits {
  const removal = planRemoval(project, plan);
  const edits = new Map<string, TreeFile | null>();
  const outermost = [...removal.deleted].filter(
    ({ definition }) => !plan.remove.has(definition.parent ?? ''),
  );
  const names = new Set(outermost.map(ownName));
  const mentionsRemoved = (text: string): boolean =>
    text.split(/[^\p{L}\d_]+/u).some((word) => names.has(word));

  for (const [path, namespace] of project.namespaces) {
    if (removal.files.has(path)) {
      edits.set(path, null);
      continue;
    }
    const splices = cutModule(namespace, removal, mentionsRemoved);
    if (splices.length > 0) edits.set(path, editedFile(tree, namespace.module, splices));
  }
  return edits;
}

export function hollow(
  project: Project,
  tree: Tree,
  ids: ReadonlySet<DefinitionId>,
  behaviour: StubBehaviour,
): Edits {
  const symbols = [...ids].flatMap((id) => project.symbols.get(id) ?? []);
  return new Map(
    [...groupBy(symbols, ({ module }) => module)].map(([module, inModule]) => {
      const statements = inModule.flatMap((symbol) => symbol.statements);
      const splices = statements.flatMap((statement) => bypassBody(module.source, statement, behaviour));
      return [module.path, editedFile(tree, module, splices)];
    }),
  );
}

function editedFile(tree: Tree, { path, source }: Module, splices: readonly Splice[]): TreeFile {
  return { bytes: source.edited(splices), mode: tree.get(path)?.mode ?? 'file' };
}

function cutModule(
  namespace: Namespace,
  removal: Removal,
  mentionsRemoved: BlockCut['mentionsRemoved'],
): Splice[] {
  const { source, body } = namespace.module;
  const blockCut: BlockCut = {
    source,
    mentionsRemoved,
    isRemoved: (statement) => removal.statements.has(statement),
  };
  const droppedImports = new Set(
    namespace.bindings.filter((each) => removal.bindings.has(each)).map(({ entry }) => entry),
  );
  const lostNames = new Set([
    ...[...droppedImports].map(({ local }) => local),
    ...[...namespace.symbols].filter(([, symbol]) => removal.deleted.has(symbol)).map(([name]) => name),
  ]);
  const folder = namespace.module.path.replace(/__init__\.py$/, '');
  const isLost = (name: string): boolean => lostNames.has(name) || removal.files.has(`${folder}${name}.py`);

  function cutWithin(statement: Statement): Splice[] {
    const { closingBracket, imports, listed } = statement;
    const isTuple = source.text[closingBracket ?? -1] === ')';
    return [
      ...(removal.stubs.has(statement) ? replaceBody(source, statement) : []),
      ...cutList(source, { items: imports, closingBracket, isTuple: false }, (entry) =>
        droppedImports.has(entry),
      ),
      ...cutList(source, { items: listed, closingBracket, isTuple }, ({ name }) => isLost(name)),
      ...statement.blocks.flatMap(cutAll),
    ];
  }

  function cutAll(block: Block): Splice[] {
    const survivors = block.statements.filter((statement) => !blockCut.isRemoved(statement));
    return [...cutBlock(block, blockCut, block === body), ...survivors.flatMap(cutWithin)];
  }
  return cutAll(body);
}
