import { readFile } from 'node:fs/promises';
import { UsageError } from '../errors.js';
import { parseYaml, type YamlFile } from '../yaml-file.js';
import { redact } from './source/credentials.js';

export async function readConfigFile(path: string): Promise<YamlFile> {
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === 'ENOENT')
      throw new UsageError(`There is no file ${path}. Give --repo, or another --config.`);
    throw new UsageError(`Cannot read ${path} (${code}). Give --config a YAML file that you may read.`);
  });
  return parseYaml(bytes, path, redact);
}
