import { z } from 'zod';
import { lookUp } from '../base/collections.js';
import { type YamlForm, yamlForms, yamlText } from '../dataset/schema/override-types.js';
import { overridesSchema } from '../extractors/registry.js';

const definition = (name: string): object => ({ $ref: `#/definitions/${name}` });

const REF = 'A branch, tag or commit. Without it, the default branch, and later the stored commit.';
const ADDRESS = "A git URL, owner/name on GitHub, or a folder, from this file's own.";

/** Every key of an entry in `repos.yaml`. */
export const ENTRY_KEYS = new Map<string, YamlForm>([
  ['repo', { parser: yamlText, jsonSchema: definition('address') }],
  ['ref', { parser: yamlText, jsonSchema: { description: REF, type: ['string', 'number', 'null'] } }],
  ...Object.entries(overridesSchema.shape).map(([key, schema]) => [key, lookUp(yamlForms, schema)] as const),
]);

const typedEntrySchema = overridesSchema.extend({ repo: yamlText, ref: yamlText.optional() });

/** Converts what was typed. The last step cannot fail, and only gives the result its type. */
export const entrySchema = z
  .object(Object.fromEntries([...ENTRY_KEYS].map(([key, { parser }]) => [key, parser.optional()])))
  .extend({ repo: yamlText })
  .transform((entry) => typedEntrySchema.parse(entry));

function objectOf(properties: object, required: string): object {
  return { type: 'object', required: [required], additionalProperties: false, properties };
}

const properties = Object.fromEntries([...ENTRY_KEYS].map(([key, { jsonSchema }]) => [key, jsonSchema]));

/** The content of `repos.schema.json`. `npm run schema` writes it. */
export const configJsonSchema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: "featcarve's list of repositories",
  anyOf: [objectOf({ repos: { anyOf: ['list', 'entry'].map(definition) } }, 'repos'), definition('list')],
  definitions: {
    list: { type: 'array', minItems: 1, items: definition('entry') },
    entry: { anyOf: ['address', 'repository'].map(definition) },
    address: { description: ADDRESS, type: 'string', minLength: 1 },
    repository: objectOf(properties, 'repo'),
  },
};
