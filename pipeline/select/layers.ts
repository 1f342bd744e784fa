import { oncePer } from '../../base/once-per.js';
import { usedDirectly } from '../graph/file-subjects.js';
import { type Graph, isCertain, type Node, type TestFunction, withMembers } from '../graph/graph.js';
import type { Subjects } from '../graph/subjects.js';
import { findReach, type Reach } from './reach.js';

/** A use of a definition by a part of an application's feature. */
export interface Use {
  node: Node;
  user: Node;
}

const testsNeeding = oncePer((graph: Graph) =>
  oncePer((node: Node) => [...findReach(graph, withMembers(node)).tests]),
);

/**
 * Whether it may be a lower layer of the feature: a service, a query or a model's method. Its unit tests then go too.
 * What other tests need for their set-up is no such thing.
 */
export function isLowerLayer(graph: Graph, subjects: Subjects, { node, user }: Use, reach: Reach): boolean {
  const isOwnEntry = (subjects.entryPoints.get(node)?.kind ?? 'job') !== 'job';
  // A method that was only seen to run is a hook, which a framework calls for whoever uses its class.
  const isNamed = user.uses.some((link) => link.node === node && (isCertain(link) || link.kind === 'names'));
  if (isOwnEntry || !isNamed || node.visibility === 'exported') return false;
  const others = testsNeeding(graph)(node).filter((test) => !reach.tests.has(test));
  // The feature's tests make their data with it, so it is the application's model and not the feature's.
  const namesIt = (test: TestFunction): boolean => usedDirectly(test).some((link) => link.node === node);
  if (node.kind === 'class' && others.length > 0 && [...reach.tests].some(namesIt)) return false;
  const own = others.filter((test) => withMembers(node).some((each) => subjects.of.get(test)?.has(each)));
  return 2 * own.length >= others.length;
}

/** Whether a template may use it, as a filter, a tag or an attribute. */
export function mayServeTemplate({ templates }: Subjects, node: Node): boolean {
  const isReachable = node.holder !== undefined || !node.users.some(isCertain);
  return isReachable && templates.names.has(node.ownName);
}
