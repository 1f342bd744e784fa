import { type Document, isMap, isNode, isScalar, type Node, type Pair, visit, YAMLMap } from 'yaml';
import type { CurationEntry } from './curation.js';

// Edits go into the parsed document, node by node, so that a person's comments and order stay.

export function setEntry(document: Document, id: string, { decision, why }: CurationEntry): void {
  const tasks = mapAt(document, 'tasks');
  const old = tasks.get(id, true);
  // An anchored entry may be shared with other tasks, whose decisions must not change with it.
  if (isNode(old) && old.anchor) inlineAliases(document, old.anchor);
  const entry = isMap(old) ? old : emptyMapFor(old);
  entry.set('decision', decision);
  if (why) entry.set('why', why);
  else deletePair(document, entry, 'why', id);
  tasks.set(id, entry);
}

export function deleteEntry(document: Document, id: string): void {
  deletePair(document, mapAt(document, 'tasks'), id, id);
}

export function mapAt(document: Document, key: 'tasks' | 'quarantine'): YAMLMap {
  if (!isMap(document.contents)) document.contents = emptyMapFor(document.contents);
  const old = document.get(key, true);
  const map = isMap(old) ? old : emptyMapFor(old);
  // An emptied map is written as `{}`, and must not stay on one line when it fills again.
  map.flow = false;
  document.set(key, map);
  return map;
}

/** An empty map to take the place of a scalar, an alias or nothing. */
function emptyMapFor(old: unknown): YAMLMap {
  const map = new YAMLMap();
  map.commentBefore = commentsIn(old).join('\n') || undefined;
  return map;
}

/** The comments of a deleted pair are kept: they move to the end of the file, under the task's id. */
function deletePair(document: Document, map: YAMLMap, key: string, id: string): void {
  const pair: Pair | undefined = map.items.find((item) => String(item.key) === key);
  if (!pair) return;
  for (const { anchor } of nodesIn(pair.value)) if (anchor) inlineAliases(document, anchor);
  const comments = [...commentsIn(pair.key), ...commentsIn(pair.value)];
  map.delete(key);
  if (comments.length === 0) return;
  document.comment = [document.comment, ` Earlier notes on ${id}:`, ...comments].filter(Boolean).join('\n');
}

function inlineAliases(document: Document, anchor: string): void {
  visit(document, {
    Alias(_, alias): Node | undefined {
      const target = alias.source === anchor ? alias.resolve(document) : undefined;
      if (!target) return undefined;
      const copy = document.createNode(isScalar(target) ? target.value : target.toJS(document));
      return Object.assign(copy, { comment: alias.comment, commentBefore: alias.commentBefore });
    },
  });
}

function nodesIn(root: unknown): Node[] {
  const nodes: Node[] = [];
  if (isNode(root)) visit(root, { Node: (_, node) => void nodes.push(node) });
  return nodes;
}

function commentsIn(root: unknown): string[] {
  return nodesIn(root).flatMap(({ commentBefore, comment }) => [commentBefore ?? [], comment ?? []].flat());
}
