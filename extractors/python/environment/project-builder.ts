import { isDeepStrictEqual } from 'node:util';
import { unique } from '../../../base/collections.js';
import { isWithin } from '../../shared/config/files.js';
import { declaredGroups, dependencyGroups } from './dependencies/groups.js';
import { automationGroups } from './dependencies/install-commands.js';
import type { DependencyEntry, DependencyGroup } from './dependencies/requirement.js';
import { parseRequirements } from './dependencies/requirements-file.js';
import { mergeSelections, type SelectedDependencies, selectDependencies } from './dependencies/select.js';
import { adoptBuilt, type Distribution, takeInventory } from './install/inventory.js';
import { buildProject } from './install/projects.js';
import type { Virtualenv } from './install/venv.js';
import { minorOf } from './interpreter/versions.js';
import { importedModules, neededImports } from './project/imports.js';
import { guessImportRoots, offeredModules, ownModules, topName } from './project/layout.js';
import { listedMembers } from './project/members.js';
import { buildsApart, declaredName, type PythonProject } from './project/project.js';
import { importedSiblings, type Sibling, separateSiblings } from './siblings.js';
import type { TrialRequest } from './trial-install.js';

/** A project of the repository that the tests need, with what it needs from outside. */
export interface BuiltProject {
  project: PythonProject;
  /** None where it runs from its folder. */
  distribution: Distribution | undefined;
  roots: string[];
  extras: DependencyEntry[];
  selection: SelectedDependencies;
}

/** Builds the tested project, and then each sibling that it leads to. Only a build shows what a project needs. */
export class ProjectBuilder {
  /** The tested project comes first. */
  readonly projects: BuiltProject[] = [];
  moduleFolders: Record<string, string> = {};

  constructor(
    private readonly venv: Virtualenv,
    private readonly request: TrialRequest,
  ) {}

  get roots(): string[] {
    return unique(this.projects.flatMap(({ roots }) => roots));
  }

  async add({ project, extras }: Sibling): Promise<void> {
    const known = this.projects.find((built) => built.project.folder === project.folder);
    const isAsked = (extra: DependencyEntry): boolean =>
      known?.extras.some((each) => isDeepStrictEqual(each, extra)) ?? false;
    if (known && extras.every(isAsked)) return;
    const built = known ?? (await this.build(project));
    if (!known) this.projects.push(built);
    built.extras.push(...extras);

    const { members } = this.request;
    const imports = this.outsideImports();
    const { selection, siblings } = separateSiblings(this.select(built, imports), project, members);
    built.selection = selection;
    for (const sibling of [...siblings, ...importedSiblings(members, imports)]) await this.add(sibling);
  }

  private async build(project: PythonProject): Promise<BuiltProject> {
    const { suite, overrides } = this.request;
    const isTested = project === this.request.project;
    if (!isTested || !overrides.install) await buildProject(this.venv, project, this.request);
    // Read now: a test dependency may replace the project with a released version.
    const inventory = await takeInventory(this.venv);
    const adopted = buildsApart(project) ? await adoptBuilt(this.venv, project.folder) : [];
    const newRoots = unique([...inventory.roots, ...adopted]).filter((root) => !this.roots.includes(root));
    const isRenamed = Object.keys(inventory.moduleFolders).some((name) => !(name in this.moduleFolders));
    this.moduleFolders = { ...this.moduleFolders, ...inventory.moduleFolders };
    const names = isTested ? importedModules(project.tree, suite.files) : new Set(offeredModules(project));
    return {
      project,
      distribution: inventory.distributions.find(
        ({ origin }) => origin?.kind === 'folder' && origin.location === project.folder,
      ),
      roots: newRoots.length > 0 || isRenamed ? newRoots : guessImportRoots(project, names),
      extras: [],
      selection: mergeSelections([]),
    };
  }

  /** What the tests import, themselves or through the code, that none of the built projects has. */
  private outsideImports(): Set<string> {
    const { project, members, suite } = this.request;
    const roots = [...this.roots, ...suite.importRoots];
    const imports = new Set([
      ...importedModules(project.tree, suite.files),
      ...neededImports(project.tree, suite.files, [...roots, project.folder]),
    ]);
    // A sibling's folder often has the name of its package, and is not that package.
    const apart = members
      .filter((member) => !this.projects.some((built) => built.project === member))
      .map(({ folder }) => folder)
      .filter((folder) => !isWithin(folder, project.folder) && !project.tree.has(`${folder}/__init__.py`));
    const files = [...project.tree.keys()].filter((path) => !apart.some((folder) => isWithin(folder, path)));
    for (const path of ownModules(files, roots).keys()) imports.delete(topName(path));
    for (const name of Object.keys(this.moduleFolders)) imports.delete(name);
    return imports;
  }

  private select(
    { project, distribution, extras }: BuiltProject,
    imports: ReadonlySet<string>,
  ): SelectedDependencies {
    const { suite, overrides } = this.request;
    const { install, packages = [] } = overrides;
    const isMain = project === this.request.project;
    const minor = minorOf(this.venv.interpreter.version);
    const isDetected = !isMain || !install;
    const groups: DependencyGroup[] = [
      ...(isDetected ? declaredGroups(project, distribution?.metadata.METADATA, minor) : []),
      ...(isMain && isDetected ? this.groupsAround(project) : []),
      { source: 'runtime', name: '', entries: isMain ? parseRequirements(project, packages) : [] },
      { source: 'ci', name: 'ci', entries: extras },
    ];
    return selectDependencies(groups, {
      name: distribution?.name ?? declaredName(project) ?? '.',
      folder: project.folder,
      built: distribution !== undefined,
      isTested:
        isMain || (project.folder !== '.' && suite.files.some((file) => isWithin(project.folder, file))),
      imports,
    });
  }

  /** The lists that lie outside the project's folder: CI's, and those of its workspace's root. */
  private groupsAround(project: PythonProject): DependencyGroup[] {
    const { members, ci } = this.request;
    const roots = members.filter(
      (root) => root.folder === '.' && project.folder !== '.' && listedMembers(root).length > 0,
    );
    return [...roots.flatMap(dependencyGroups), ...automationGroups(project, ci)];
  }
}
