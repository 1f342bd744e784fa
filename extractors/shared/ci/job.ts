export type Variables = Readonly<Record<string, string>>;

/** A placeholder for a value that only a real run would know, such as a secret. */
export const UNKNOWN = '\uE000';
/** A placeholder for the path of the checkout. */
export const CHECKOUT = '\uE001';

/** One job of a project's CI, whichever service runs it. */
export interface CiJob {
  file: string;
  name: string;
  steps: CiStep[];
  containers: CiContainer[];
  /** Texts that name the language's version, such as `3.12` or `node:22-slim`. */
  versions: string[];
}

/** How CI files name a language's version. */
export interface VersionKeys {
  /** As in the input `python-version`, and in the names of images. */
  name: string;
  /** Matches the keys of a matrix that list versions. */
  matrixKey: RegExp;
}

export interface CiStep {
  script: string;
  /** From the workspace's root. */
  folder: string;
  variables: Variables;
  /** Whether it depends on a condition, and so may not run. */
  isConditional: boolean;
}

/** A server that runs beside a job. */
export interface CiContainer {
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

export function container(image: string, details: Partial<CiContainer> = {}): CiContainer {
  const host = image.replace(/^.*\/|[:@].*$/g, '');
  return { image, host, variables: {}, ports: [], command: '', ...details };
}

export function mapVariables(variables: Variables, change: (value: string) => string): Variables {
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, change(value)]));
}
