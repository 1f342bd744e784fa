// Searches what Docker really built: every file of every layer, also inside archives and git's objects.
import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { unzipSync } from 'node:zlib';
import { execa } from 'execa';
import { extract } from 'tar-stream';
import { z } from 'zod';
import type { StoredTask } from '../harness/stored.js';

const manifestSchema = z.array(z.object({ RepoTags: z.array(z.string()), Layers: z.array(z.string()) }));

/** The longest run of lines that a patch adds. */
async function passageOf({ folder }: StoredTask): Promise<Buffer> {
  const patch = await readFile(join(folder, 'gold.patch'), 'latin1');
  const runs = patch.match(/(^\+(?!\+\+ ).*\n)+/gm) ?? [];
  const [longest = ''] = runs.toSorted((a, b) => b.length - a.length);
  return Buffer.from(longest.replace(/^\+/gm, '').trim(), 'latin1');
}

function expanded(bytes: Buffer): Buffer {
  try {
    return bytes[0] === 0x1f || bytes[0] === 0x78 ? unzipSync(bytes) : bytes;
  } catch {
    return bytes;
  }
}

/** The numbers of the passages that a layer holds. */
async function search(layer: Buffer, passages: readonly Buffer[]): Promise<number[]> {
  const files = extract();
  files.end(layer);
  const found: number[] = [];
  for await (const file of files) {
    const bytes = expanded(await buffer(file));
    found.push(...passages.flatMap((passage, index) => (bytes.includes(passage) ? index : [])));
  }
  return found;
}

/** For each task's image, the ids of the tasks whose solutions some layer of it holds. */
export async function findSolutions(
  tasks: readonly (StoredTask & { image: string })[],
  signal: AbortSignal,
): Promise<string[][]> {
  const passages = await Promise.all(tasks.map(passageOf));
  const saving = execa('docker', ['save', ...tasks.map(({ image }) => image)], {
    buffer: false,
    cancelSignal: signal,
  });
  const found = new Map<string, number[]>();
  const links = new Map<string, string>();
  let manifest: z.infer<typeof manifestSchema> = [];
  for await (const entry of saving.stdout.pipe(extract())) {
    const { name, linkname } = entry.header;
    const bytes = expanded(await buffer(entry));
    if (name === 'manifest.json') manifest = manifestSchema.parse(JSON.parse(`${bytes}`));
    else if (linkname) links.set(name, posix.join(posix.dirname(name), linkname));
    // Every tar file is made of such blocks, and a record of Docker's starts with a brace.
    else if (bytes.length % 512 === 0 && bytes[0] !== 0x7b) found.set(name, await search(bytes, passages));
  }
  await saving;

  return tasks.map(({ image }) => {
    const layers = manifest.find(({ RepoTags }) => RepoTags.includes(image))?.Layers ?? [];
    const held = layers.map((layer) => found.get(links.get(layer) ?? layer));
    if (layers.length === 0 || held.includes(undefined))
      throw new Error(`The layers of ${image} could not be read.`);
    return tasks.filter((_, index) => held.some((each) => each?.includes(index))).map(({ id }) => id);
  });
}
