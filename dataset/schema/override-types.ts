import { isAbsolute } from 'node:path';
import { split as splitWords } from 'shlex';
import { z } from 'zod';
import { LANGUAGE_NAMES } from './language-name.js';

export const SERVICE_NAMES = ['postgresql', 'redis'] as const;

/** How an override is written in `repos.yaml`, which is more lenient than its stored form. */
export interface YamlForm<T = unknown> {
  /** Turns what was typed into the stored value. It gets every scalar as text. */
  parser: z.ZodType<T>;
  /** For editors, which read numbers and booleans as such. */
  jsonSchema: object;
  /** A value with a slash in it is a path, relative to the file. */
  mayBePath?: true;
}

/** The form of each schema that a function below has made. */
export const yamlForms = new Map<z.ZodType, YamlForm>();

type OverrideType<Stored extends z.ZodType> = (description: string) => z.ZodOptional<Stored>;

function overrideType<Stored extends z.ZodType>(
  stored: Stored,
  form: YamlForm<z.output<Stored>>,
): OverrideType<Stored> {
  return (description) => {
    const schema = stored.optional();
    yamlForms.set(schema, { ...form, jsonSchema: { description, ...form.jsonSchema } });
    return schema;
  };
}

/** A list, or a single string that `split` turns into one. */
function listType<Item extends z.ZodType>(
  stored: Item,
  item: z.ZodType<z.output<Item>>,
  split: (line: string) => string[],
  items: object = { type: ['string', 'number'] },
): OverrideType<z.ZodArray<Item>> {
  const toList = (value: unknown, context: z.RefinementCtx): unknown => {
    try {
      return typeof value === 'string' ? split(value) : value;
    } catch {
      context.addIssue({ code: 'custom', message: 'has an unclosed quote' });
      return [];
    }
  };
  return overrideType(z.array(stored), {
    parser: z.preprocess(toList, z.array(item, 'must be a list')),
    jsonSchema: { anyOf: [{ type: 'string' }, { type: 'array', items }, { type: 'null' }] },
  });
}

export const yamlText = z.string({
  error: ({ input }) => {
    if (input === null) return 'is empty. Write "" for empty text';
    return input === undefined ? 'is missing' : 'must be a single value';
  },
});

const VARIABLE = /^[A-Za-z_]\w*$/;
const SECONDS = 'must be a number of seconds, above 0';
const variable = yamlText.regex(VARIABLE, "must be a variable's name, without a value");
const service = yamlText
  .transform((name) => name.toLowerCase().replace(/^postgres$/, 'postgresql'))
  .pipe(z.enum(SERVICE_NAMES, `must be ${SERVICE_NAMES.join(' or ')}`));
const splitNames = (line: string): string[] => line.split(/[\s,]+/).filter((name) => name !== '');
const staysInside = (path: string): boolean => !isAbsolute(path) && !path.split('/').includes('..');

/** Each declares a key of `repos.yaml`, given its description: `apt: override.names('Debian packages.')`. */
export const override = {
  versionOrPath: overrideType(z.string(), {
    parser: yamlText,
    jsonSchema: { type: ['string', 'number', 'null'] },
    mayBePath: true,
  }),
  language: overrideType(z.enum(LANGUAGE_NAMES), {
    parser: yamlText
      .transform((name) => name.toLowerCase().replace(/^javascript$/, 'typescript'))
      .pipe(z.enum(LANGUAGE_NAMES, `must be ${LANGUAGE_NAMES.join(' or ')}`)),
    jsonSchema: { enum: [...LANGUAGE_NAMES, 'javascript', null] },
  }),
  folder: overrideType(z.string(), {
    parser: yamlText.refine(staysInside, 'must be a folder inside the repository, from its root'),
    jsonSchema: { type: ['string', 'null'] },
  }),
  seconds: overrideType(z.number().positive(), {
    parser: yamlText.transform(Number).pipe(z.number(SECONDS).positive(SECONDS)),
    jsonSchema: { type: ['number', 'string', 'null'], exclusiveMinimum: 0, pattern: '^[0-9.]+$' },
  }),
  variables: overrideType(z.record(z.string(), z.string()), {
    parser: z.record(variable, yamlText, 'must be a map of NAME: value'),
    jsonSchema: {
      type: ['object', 'null'],
      propertyNames: { pattern: VARIABLE.source },
      additionalProperties: { type: ['string', 'number', 'boolean'] },
    },
  }),
  /** A single string is one item. */
  list: listType(z.string(), yamlText, (line) => [line]),
  /** A single string is split as a shell would. */
  words: listType(z.string(), yamlText, splitWords),
  /** A single string is split at spaces and commas. */
  names: listType(z.string(), yamlText, splitNames),
  variableNames: listType(z.string(), variable, splitNames),
  services: listType(z.enum(SERVICE_NAMES), service, splitNames, { enum: [...SERVICE_NAMES, 'postgres'] }),
};
