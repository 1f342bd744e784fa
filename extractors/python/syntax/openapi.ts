import { parseDocument } from 'yaml';
import { z } from 'zod';
import { unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import type { Passage } from '../../seam/study.js';

const PLACES: Record<string, string> = { query: 'query parameter', header: 'header', formData: 'form field' };

const words = z.coerce.string().optional();
const parameterSchema = z.object({
  ...{ in: words, name: words, description: words, default: words },
  schema: z.object({ type: words }).optional(),
});
type Parameter = z.infer<typeof parameterSchema>;
const operationSchema = z.object({
  description: words,
  parameters: z.array(parameterSchema).default([]),
  responses: z.record(z.string(), z.object({ description: words })).default({}),
});
const method = operationSchema.optional();
const routeSchema = operationSchema.extend({
  get: method,
  post: method,
  put: method,
  patch: method,
  delete: method,
});

/** What a route's OpenAPI description says that its signature does not. Nothing, if it cannot be read. */
export function readOpenApi(yaml: string): Passage[] {
  const document = parseDocument(yaml);
  const route = document.errors.length === 0 ? routeSchema.safeParse(document.toJS()).data : undefined;
  if (!route) return [];
  const operations = [route, route.get, route.post, route.put, route.patch, route.delete].flatMap(
    (each) => each ?? [],
  );
  // A word or two beside a status is only its usual name.
  const answers = unique(
    operations
      .flatMap(({ responses }) => Object.entries(responses))
      .flatMap(([status, { description = '' }]) =>
        Number(status) >= 400 && description.split(' ').length > 2
          ? `${status} (${asPhrase(description)})`
          : [],
      ),
  );
  // An object's name stands for whatever keys the caller gives.
  const parameters = operations
    .flatMap((each) => each.parameters)
    .filter(({ schema }) => schema?.type !== 'object');
  const bare = parameters.filter((each) => !each.description && !each.default);
  const passages = (kind: Passage['kind'], texts: readonly (string | undefined)[]): Passage[] =>
    unique(texts).flatMap((text) => (text ? { kind, text } : []));
  return [
    ...passages(
      'text',
      operations.map(({ description }) => description?.replace(/\s+/g, ' ').trim()),
    ),
    ...passages('parameter', [
      ...listParameters(bare),
      ...parameters.filter((each) => !bare.includes(each)).map(describeParameter),
    ]),
    ...passages('returns', answers.length > 0 ? [`It can answer ${answers.join(' or ')}.`] : []),
  ];
}

/** The path already names its own. */
function listParameters(parameters: readonly Parameter[]): string[] {
  return Object.entries(PLACES).flatMap(([place, noun]) => {
    const names = unique(
      parameters.flatMap((each) => (each.in === place && each.name ? codeSpan(each.name) : [])),
    );
    return names.length > 0 ? `It takes the ${noun}${names.length > 1 ? 's' : ''} ${inWords(names)}.` : [];
  });
}

function describeParameter(parameter: Parameter): string | undefined {
  const { name, description, default: preset } = parameter;
  const place = PLACES[parameter.in ?? ''];
  if (!name) return undefined;
  const what = place ? `It takes the ${place} ${codeSpan(name)}` : codeSpan(name);
  const details = [description && asPhrase(description), preset && `by default ${codeSpan(preset)}`];
  return `${[what, details.filter(Boolean).join('; ')].filter(Boolean).join(': ')}.`;
}

function asPhrase(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/\.$/, '')
    .replace(/^\p{Lu}(?=\p{Ll}*( |$))/u, (letter) => letter.toLowerCase());
}
