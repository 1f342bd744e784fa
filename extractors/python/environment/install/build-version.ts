import { clean } from '@renovatebot/pep440';
import { applyEdits, type Tree, textFile } from '../../../../tree/tree.js';
import { joinPath } from '../../../shared/config/files.js';
import { stringsAt } from '../../../shared/config/values.js';
import { declaredName, type PythonProject } from '../project/project.js';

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

/** These tools read no variable, but read the version from `PKG-INFO`, as in a source release. */
const READS_RELEASE_FILE = /\b(setuptools[-_]git[-_]versioning|versioningit)\b/;

export function sourceToBuild(project: PythonProject, version: string): Tree {
  const settings = [...stringsAt(project.pyproject, 'build-system', 'requires'), project.setupPy ?? ''];
  if (!settings.some((text) => READS_RELEASE_FILE.test(text))) return project.tree;
  const release = `Metadata-Version: 2.1\nName: ${declaredName(project) ?? 'project'}\nVersion: ${version}\n`;
  return applyEdits(new Map([[joinPath(project.folder, 'PKG-INFO'), textFile(release)]]), project.tree);
}
