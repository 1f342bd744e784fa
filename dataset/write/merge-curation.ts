import { isSeq } from 'yaml';
import { addBases } from '../curation/bases.js';
import { type Curation, readCuration } from '../curation/curation.js';
import { mapAt, setEntry } from '../curation/edit.js';
import { saveCuration } from './curate.js';

/** Adds another dataset's decisions and quarantines. Gives the ids on which they differ, where a rejection wins. */
export async function mergeCuration(dir: string, other: Curation): Promise<string[]> {
  const own = await readCuration(dir);
  const { document } = own.file;
  const before = document.toString();
  const disputed: string[] = [];
  for (const [id, entry] of other.tasks) {
    const held = own.tasks.get(id)?.decision;
    if (held && held !== entry.decision) disputed.push(id);
    if (!held || (held === 'accept' && entry.decision === 'reject')) setEntry(document, id, entry);
  }
  for (const [repository, tests] of other.quarantine) {
    const held = own.quarantine.get(repository) ?? [];
    const added = tests.filter(({ test }) => !held.some((each) => each.test === test));
    if (added.length === 0) continue;
    const list = document.getIn(['quarantine', repository], true);
    if (isSeq(list)) for (const test of added) list.add(document.createNode(test));
    else mapAt(document, 'quarantine').set(repository, document.createNode([...held, ...added]));
  }
  if (document.toString() !== before) await saveCuration(dir, own.file);
  await addBases(dir, new Map([...other.bases].filter(([id]) => !own.bases.has(id))));
  return disputed;
}
