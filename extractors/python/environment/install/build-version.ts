import { clean } from '@renovatebot/pep440';

const VARIABLES = [
  'SETUPTOOLS_SCM_PRETEND_VERSION',
  'PDM_BUILD_SCM_VERSION',
  'PDM_PEP517_SCM_VERSION',
  'POETRY_DYNAMIC_VERSIONING_BYPASS',
  'UV_DYNAMIC_VERSIONING_BYPASS',
  'PBR_VERSION',
];

export function versionOfTag(tag: string | undefined): string {
  const [text = ''] = /(?<![a-uw-z\d])\d+([._]\d+)+.*|(?<=^v?)\d+$/i.exec(tag ?? '') ?? [];
  const dotted = text.replaceAll('_', '.');
  return clean(dotted) ?? /^\d+(\.\d+)*/.exec(dotted)?.[0] ?? '0.0.0';
}

/** The source has no git history, so builds that would ask git for a version are told one. */
export function buildVariables(version: string): Record<string, string> {
  return Object.fromEntries(VARIABLES.map((name) => [name, version]));
}
