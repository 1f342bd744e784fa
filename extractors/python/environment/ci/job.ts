export type Variables = Readonly<Record<string, string>>;

/** Stands in a text for what only a real run would know, such as a secret. */
export const UNKNOWN = '\uE000';
/** Stands in a text for the path of the checkout. */
export const CHECKOUT = '\uE001';

/** One job of a project's CI, whichever service runs it. */
export interface CiJob {
  file: string;
  name: string;
  steps: Step[];
  containers: Container[];
  /** Minor versions. */
  pythons: string[];
}

export interface Step {
  script: string;
  /** From the workspace's root. */
  folder: string;
  variables: Variables;
  /** It runs only in some of the job's runs. */
  isConditional: boolean;
}

/** A server that runs beside a job. */
export interface Container {
  image: string;
  /** The host name that other containers know it by. */
  host: string;
  variables: Variables;
  /** As Docker takes them: `5433:5432`. */
  ports: string[];
  command: string;
}

export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN);
}

export function container(image: string, details: Partial<Container> = {}): Container {
  const host = image.replace(/^.*\/|[:@].*$/g, '');
  return { image, host, variables: {}, ports: [], command: '', ...details };
}

export function pythonsIn(texts: readonly string[]): string[] {
  return texts.flatMap((text) => /(?<![\d.]|pypy-?)3\.\d+/.exec(text) ?? []);
}
