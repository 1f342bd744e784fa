import { parseDocument } from 'yaml';
import { z } from 'zod';
import { unique } from '../../../base/collections.js';
import { codeSpan } from '../../../base/markdown.js';
import type { Passage } from '../../seam/study.js';

const PLACES: Record<string, string> = { query: 'query parameter', header: 'header', formData: 'form field' };

const words = z.coerce.string().optional();
const parameterSchema = z.object({ in: words, name: words, description: words, default: words });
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
  const answers = unique(
    operations
      .flatMap(({ responses }) => Object.entries(responses))
      .map(([status, { description }]) => (description ? `${status} (${asPhrase(description)})` : status)),
  );
  const passages = (kind: Passage['kind'], texts: readonly (string | undefined)[]): Passage[] =>
    unique(texts).flatMap((text) => (text ? { kind, text } : []));
  return [
    ...passages(
      'text',
      operations.map(({ description }) => description?.replace(/\s+/g, ' ').trim()),
    ),
    ...passages('parameter', operations.flatMap(({ parameters }) => parameters).map(describeParameter)),
    // A lone answer is the usual success, and seldom all that the route gives.
    ...passages('returns', answers.length > 1 ? [`It can answer ${answers.join(' or ')}.`] : []),
  ];
}

function describeParameter(parameter: z.infer<typeof parameterSchema>): string | undefined {
  const { name, description, default: preset } = parameter;
  const place = PLACES[parameter.in ?? ''];
  // The path already names its own parameters.
  if (!name || (!place && !description && !preset)) return undefined;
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
