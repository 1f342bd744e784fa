import type { Node } from 'oxc-parser';
import { addTo, lookUp } from '../../../base/collections.js';
import type { CutPlan } from '../../seam/codebase.js';
import type { Use } from '../graph/links.js';
import type { LinkedModules } from '../graph/project.js';
import { findEntries } from '../graph/registrations.js';
import { isInert } from '../graph/statements.js';
import type { Binding, Declaration, Namespace } from '../graph/symbols.js';
import { ancestorsOf, childrenOf, contains, nameOf, type Range } from '../syntax/tree.js';
import { withEmptied } from './splices.js';
import { bodiesOf } from './stubs.js';

/** All that a cut takes out: the definitions that were asked for, and what would be left dangling. */
export class Removal {
  /** By file. */
  readonly nodes = new Map<string, Set<Node>>();
  readonly stubs = new Set<Declaration>();
  /** Definitions whose names are gone, unlike those of stubs. */
  readonly deleted = new Set<Declaration>();
  readonly files = new Set<string>();
  readonly #bindings = new Set<Binding>();
  /** The bodies of stubs, by file. */
  readonly #hollowed = new Map<string, Set<Range>>();

  constructor(
    private readonly project: LinkedModules,
    plan: CutPlan,
  ) {
    const symbols = [...plan.remove].flatMap((id) => project.symbols.get(id) ?? []);
    for (const symbol of symbols)
      (plan.stub.has(symbol.definition.id) ? this.stubs : this.deleted).add(symbol);
    for (const stub of this.stubs) addTo(this.#hollowed, stub.module.path, bodiesOf(stub));
    // A constructor function is a piece of its class too.
    const staying = new Set([...this.stubs].flatMap(({ pieces }) => pieces.map(({ node }) => node)));
    for (const { module, pieces } of this.deleted) {
      const nodes = pieces.map(({ node }) => node).filter((node) => !staying.has(node));
      addTo(this.nodes, module.path, nodes);
    }
    for (const { file, node } of findEntries(project, plan.unregister ?? new Set()))
      addTo(this.nodes, file, [node]);
    for (const file of this.nodes.keys()) this.#markEmptiedGroups(lookUp(project.namespaces, file));

    // Each removal may leave more behind: a file, its importers, and then their own imports.
    for (let before = -1; before !== this.#bindings.size + this.files.size; ) {
      before = this.#bindings.size + this.files.size;
      for (const [file, namespace] of project.namespaces) {
        if (this.files.has(file)) continue;
        for (const binding of namespace.bindings)
          if (this.#isDangling(binding, namespace)) this.#markBinding(binding);
        if (this.isEmptied(namespace) && !this.#isNeeded(namespace)) this.files.add(file);
      }
    }
  }

  /** Whether a file has lost something, and has no definition, test or export left. */
  isEmptied({ module, symbols, bindings, tests, exportLists }: Namespace): boolean {
    const removed = this.nodes.get(module.path);
    if (!removed) return false;
    if (bindings.some((each) => each.exported !== undefined && !this.#bindings.has(each))) return false;
    const stays = ({ pieces }: Declaration): boolean =>
      pieces.some(({ node }) => !this.#isGone(module.path, node));
    // A runner fails a file that has no test, and what is left there served only those.
    if (tests.size > 0) return ![...tests.values()].some(stays);
    if ([...symbols.values()].some(stays)) return false;
    const gone = withEmptied(module.program, [...removed, ...bindings.map(({ node }) => node)]);
    const isBoilerplate = (node: Node): boolean =>
      isInert(node) || exportLists.has(node) || childrenOf(node).length === 0;
    // One that only imported what is gone is there for its other imports.
    const hadContent = symbols.size > 0 || bindings.some(({ exported }) => exported !== undefined);
    return hadContent && module.program.body.every((node) => gone.has(node) || isBoilerplate(node));
  }

  /** A group or a loop goes with the last of its tests. */
  #markEmptiedGroups({ module, tests }: Namespace): void {
    const all = [...tests.values()].flatMap(({ pieces }) => pieces.map(({ node }) => node));
    const removed = lookUp(this.nodes, module.path);
    const staying = all.filter((node) => !this.#isGone(module.path, node));
    for (const test of all.filter((node) => removed.has(node))) {
      const emptied = ancestorsOf(module.program, test).findLast(
        (node) =>
          node.type.endsWith('Statement') &&
          node.type !== 'BlockStatement' &&
          !staying.some((each) => contains(node, each)),
      );
      if (emptied) removed.add(emptied);
    }
  }

  #markBinding(binding: Binding): void {
    this.#bindings.add(binding);
    addTo(this.nodes, binding.module.path, [binding.node]);
  }

  #isGone(file: string, range: Range): boolean {
    if (this.files.has(file)) return true;
    const { source } = lookUp(this.project.namespaces, file).module;
    for (const node of this.nodes.get(file) ?? [])
      if (range.end <= node.end && (node.start <= range.start || source.rangeOf(node).start <= range.start))
        return true;
    for (const body of this.#hollowed.get(file) ?? []) if (contains(body, range)) return true;
    return false;
  }

  #survivors(file: string, isWanted: (use: Use) => boolean): { had: boolean; has: boolean } {
    const uses = lookUp(this.project.uses, file).filter(isWanted);
    return { had: uses.length > 0, has: uses.some(({ reference }) => !this.#isGone(file, reference.node)) };
  }

  /** Whether the cut has broken an import or an export, or taken an import's last use. */
  #isDangling(binding: Binding, { module, bindings }: Namespace): boolean {
    if (this.#bindings.has(binding)) return false;
    const target = lookUp(this.project.targets, binding);
    const isBroken =
      target.symbols.some((symbol) => this.deleted.has(symbol)) ||
      target.files.some((file) => this.files.has(file)) ||
      target.bindings.some((other) => this.#bindings.has(other));
    if (isBroken) return true;
    if (!binding.local || !(this.nodes.has(module.path) || this.#hollowed.has(module.path))) return false;
    const name = nameOf(binding.local);
    const passing = bindings.filter(({ specifier, path }) => specifier === undefined && path[0] === name);
    const { had, has } = this.#survivors(module.path, ({ resolution }) => resolution.bindings[0] === binding);
    // An import that was unused before the cut stays, since it may be there for its side effects.
    return (had || passing.length > 0) && !has && passing.every((other) => this.#bindings.has(other));
  }

  /** Whether an emptied file must stay: it is a package's main file, or code that stays takes it whole. */
  #isNeeded({ module: { path }, tests }: Namespace): boolean {
    const { paths, namespaces } = this.project;
    if (paths.entries().some(({ file, subpath }) => file === path && subpath === '.')) return true;
    if (paths.programs().includes(path)) return true;
    const isAlive = (symbol: Declaration): boolean => !this.deleted.has(symbol);
    const needsIt = ({ reference, resolution }: Use): boolean => {
      if (!resolution.files.includes(path)) return false;
      if (tests.size > 0 && resolution.symbols.length > 0) return resolution.symbols.every(isAlive);
      const isWhole = resolution.isModule || (reference.origin === 'module' && reference.moment !== 'call');
      return isWhole && reference.moment !== 'type';
    };
    return [...namespaces.keys()].some((file) => file !== path && this.#survivors(file, needsIt).has);
  }
}
