import type { PackageAccess, Platform, Runtime } from '../../../../runtime/runtime.js';
import type { Tree } from '../../../../tree/tree.js';
import { ProjectError } from '../../../seam/cure.js';
import { Installer } from '../../../shared/environment/installer.js';
import type { TypeScriptOverrides } from '../../settings/schema.js';
import { packageAccess } from './access.js';
import { chooseOnHost, foldersOf, type HostNode } from './host-node.js';
import { imageFor, type NodePreference } from './node.js';

/** What an install works with. */
export interface Toolchain {
  platform: Platform;
  access: PackageAccess;
  /** In Docker it is the image's. */
  node: HostNode | undefined;
  overrides: TypeScriptOverrides;
}

/** The line that names the cause of a failed install, the most specific first. */
const CAUSES = [
  /No matching version found|is not in (this|the npm) registry|resource .* could not be found|Couldn't find (package|any versions)|No candidates found/,
  /ERR_PNPM_\w+|YN00(01|28|35|82):/,
  /\b(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ETIMEDOUT|CERT_\w+|UNABLE_TO_\w+|E40[13])\b.* /,
  /Unsupported URL Type|unable to resolve dependency tree|can only install|: not found$/,
  /^(npm (error|ERR!) code|error |\w*Error:)/,
];

export const DEBIAN_NODE = ['nodejs', 'npm'];

export async function prepareToolchain(
  runtime: Runtime,
  preference: NodePreference,
  overrides: TypeScriptOverrides,
  { files, warn }: { files: Tree; warn(message: string): void },
): Promise<Toolchain> {
  const node = runtime.kind === 'local' ? await chooseOnHost(preference, warn) : undefined;
  if (node && !node.npm)
    throw new ProjectError(`There is no npm beside ${node.path}, or on PATH.`, {
      advice: 'Install npm, or use --runtime docker.',
    });
  const platform: Platform = {
    image: node ? '' : imageFor(preference),
    packages: overrides.apt ?? [],
    fallbackPackages: { npm: DEBIAN_NODE, ...(needsGit(files) && { git: ['git', 'ca-certificates'] }) },
    hostPaths: node ? foldersOf(node) : [],
    maskedPaths: [],
  };
  return { platform, access: packageAccess(), node, overrides };
}

export function installerIn(
  sandbox: Installer['sandbox'],
  { access, overrides, node }: Toolchain,
): Installer {
  const variables = {
    FEATCARVE_DOWNLOADS: `${sandbox.root}/cache`,
    ...(node?.npm && { FEATCARVE_NODE: node.path, FEATCARVE_NPM: node.npm }),
  };
  return new Installer(sandbox, { access, overrides, variables, causes: CAUSES });
}

function needsGit(files: Tree): boolean {
  const fromGit =
    /"(resolved|[\w@/.-]+)": *"(git\+|github:)|^\s+(resolved|resolution):? .*(git\+|\.git#|type: git)/m;
  return [...files.values()].some(({ bytes }) => fromGit.test(bytes.toString()));
}
