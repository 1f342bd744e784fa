import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { UsageError } from '../base/errors.js';
import { excess, LIMITS } from '../base/size-limits.js';
import { parseYaml, type YamlFile } from '../base/yaml-file.js';
import { redact } from '../pipeline/source/credentials.js';

export async function readConfigFile(path: string): Promise<YamlFile> {
  // A stream, because a pipe or a device has no size to ask for.
  const bytes = await buffer(createReadStream(path, { end: LIMITS.config })).catch(
    ({ code }: NodeJS.ErrnoException) => {
      if (code === 'ENOENT')
        throw new UsageError(`There is no file ${path}. Give --repo, or another --config.`);
      throw new UsageError(`Cannot read ${path} (${code}). Give --config a YAML file that you may read.`);
    },
  );
  const tooLarge = excess(bytes.length, 'config');
  if (tooLarge)
    throw new UsageError(`${path} ${tooLarge}. Check that it is the list of repositories, or split it.`);
  return parseYaml(bytes, path, redact);
}
