import { hasOption, type ParsedArguments, readArguments, valuesOf } from '../../../shared/ci/arguments.js';
import { isKnown } from '../../../shared/ci/job.js';
import type { ProjectCi } from '../../../shared/ci/project-ci.js';
import { pathFrom, type ShellCommand } from '../../../shared/ci/shell.js';
import { joinPath, readText } from '../../../shared/config/files.js';
import type { PythonProject } from '../project/project.js';
import { stringLiterals } from './groups.js';
import {
  ALL_GROUPS,
  type DependencyEntry,
  type DependencyGroup,
  extraEntry,
  type GroupSource,
  groupEntry,
  requirementExtras,
} from './requirement.js';
import { readRequirementsFile } from './requirements-file.js';

const FLAGS =
  /^(-[UqvIn]|--(upgrade|user|pre|quiet|verbose|system|dev|frozen|locked|sync|deploy|compile|force-reinstall|reinstall|ignore-installed|prefer-binary|require-hashes|break-system-packages|disable-pip-version-check|all-.*|no-(?!binary|extra$|group$|(install|build)-package).*))$/;
const NAME = /^[A-Za-z0-9][\w.-]*(\[[\w,. -]*\])?(?=$|\s*[<>=!~;])/;

/**
 * What the tests' job installs, and what any other job or nox names. Versions are left out, since they belong to
 * one run of a matrix.
 */
export function automationGroups(
  project: PythonProject,
  { before, everything }: ProjectCi,
): DependencyGroup[] {
  const entries = (commands: readonly ShellCommand[]): DependencyEntry[] =>
    commands.flatMap((command) => entriesOf(project, command));
  const named = entries([...everything, ...noxInstalls(project)]).filter(({ kind }) => kind === 'package');
  return [
    { source: 'ci', name: 'ci', entries: entries(before.filter(({ isConditional }) => !isConditional)) },
    { source: 'automation', name: 'automation', entries: named },
  ];
}

function entriesOf(project: PythonProject, { words, folder }: ShellCommand): DependencyEntry[] {
  const [tool = '', verb = '', ...rest] = words[0] === 'uv' && words[1] === 'pip' ? words.slice(1) : words;
  if (!isKnown(folder)) return [];
  const line = readArguments(rest, FLAGS, verb === 'run');
  if (tool === 'pip' && verb === 'install') return pipEntries(project, folder, line);
  if (!/^(uv (sync|run|export)|(poetry|pdm|pipenv|rye) (install|sync))$/.test(`${tool} ${verb}`)) return [];

  const lists = (sources: GroupSource[], all: string[], ...options: string[]): DependencyEntry[] => {
    const names = valuesOf(line, ...options).flatMap((value) => value.split(/[\s,]+/));
    const wanted = hasOption(line, ...all) ? [...names, ALL_GROUPS] : names;
    return wanted.flatMap((name) =>
      sources.map((source) => groupEntry(source, name === ':all' ? ALL_GROUPS : name)),
    );
  };
  // These tools install the development group unasked.
  if (!hasOption(line, '--no-sync', '--no-dev', '--no-default-groups', '--only', '--only-group', '--prod'))
    line.options.push(['--group', 'dev']);
  const groupOptions = ['--group', '--only-group', '-G', '--only', ...(tool === 'poetry' ? ['--with'] : [])];
  return [
    ...lists(['extra'], ['--all-extras'], '--extra', '--extras', '-E', '-G'),
    ...lists(['group', 'poetry', 'pdm', 'uv', 'pipfile'], ['--all-groups'], ...groupOptions),
    ...(tool === 'uv' ? packageEntries(valuesOf(line, '--with')) : []),
  ];
}

function pipEntries(project: PythonProject, folder: string, line: ParsedArguments): DependencyEntry[] {
  const targets = [...line.positionals, ...valuesOf(line, '-e', '--editable')].filter(isKnown);
  const projects = targets.flatMap((word): DependencyEntry[] => {
    const path = pathFrom(folder, word.replace(/\[.*/s, ''));
    const isProject = ['pyproject.toml', 'setup.py'].some((name) => project.tree.has(joinPath(path, name)));
    return isProject && !NAME.test(word) ? [{ kind: 'path', path, extras: requirementExtras(word) }] : [];
  });
  const files = valuesOf(line, '-r', '--requirement', '--requirements').map((file) => pathFrom(folder, file));
  const extras = [...valuesOf(line, '--extra'), ...(hasOption(line, '--all-extras') ? [ALL_GROUPS] : [])];
  return [
    ...packageEntries(targets),
    ...projects,
    ...files
      .filter((file) => !/\.(toml|py|cfg)$/.test(file))
      .flatMap((file) => readRequirementsFile({ ...project, folder }, file)),
    ...valuesOf(line, '--group').map((name) => groupEntry('group', name.replace(/.*:/, ''))),
    ...extras.map(extraEntry),
  ];
}

function packageEntries(words: readonly string[]): DependencyEntry[] {
  return words.flatMap((word): DependencyEntry[] => {
    const [text] = /\.(whl|zip|gz|txt|toml|lock)$/.test(word) ? [] : (NAME.exec(word) ?? []);
    return text ? [{ kind: 'package', text }] : [];
  });
}

/** The calls of `session.install`, as pip commands. Each is read up to its first argument that is not a plain string. */
function noxInstalls({ tree, folder }: PythonProject): ShellCommand[] {
  const text = readText(tree, joinPath(folder, 'noxfile.py')) ?? '';
  const calls = text.matchAll(/\bsession\.install\(((?:\s*(?:"[^"\n]*"|'[^'\n]*')\s*,?)+)/g);
  const commands = [...calls].map(([, list = '']) => ['pip', 'install', ...stringLiterals(list)]);
  return commands.map((words) => ({ words, folder, variables: {}, isConditional: true }));
}
