import type { Definition } from '../../../seam/codebase.js';
import type { Site } from '../../syntax/parsed-file.js';
import { argumentsOf, type Feature } from './feature.js';

export interface Parameter {
  name: string;
  /** Among the positional arguments. */
  place: number;
}

/** A function, a method or a constructor of the interface. */
export interface Callable {
  definition: Site;
  owner: Definition;
  /** The name by which it is called. */
  callee: string;
  parameters: (Parameter & { site: Site })[];
}

export function callablesOf(feature: Feature): Callable[] {
  return feature.code('function_definition').flatMap((definition) => {
    const owner = feature.ownerOf(definition);
    const own = definition.field('name')?.text ?? '';
    const isOverload = /@[\w.]*overload\b/.test(
      definition.parent?.type === 'decorated_definition' ? definition.parent.text : '',
    );
    if (!feature.request.named.has(owner.id) || !owner.name.endsWith(own) || isOverload) return [];
    const all = (definition.field('parameters')?.parts ?? []).filter(
      ({ text }) => !/^(self|cls|\/)$/.test(text),
    );
    const starred = all.findIndex(({ text }) => text.startsWith('*'));
    const parameters = all.flatMap((site, index) => {
      const [name] = /^\w+/.exec(site.text) ?? [];
      return name
        ? { site, name, place: starred >= 0 && index > starred ? Number.POSITIVE_INFINITY : index }
        : [];
    });
    return {
      definition,
      owner,
      parameters,
      callee: own === '__init__' ? (definition.scope?.field('name')?.text ?? '') : own,
    };
  });
}

export function argumentFor(
  call: Site,
  { name, place }: Parameter,
): { whole: Site; value: Site } | undefined {
  const given = argumentsOf(call);
  const keyword = given.find((each) => each.type === 'keyword_argument' && each.field('name')?.text === name);
  const whole = keyword ?? given.filter(({ type }) => type !== 'keyword_argument')[place];
  return whole && { whole, value: keyword?.field('value') ?? whole };
}
