import { normalizeName } from './requirement.js';

const DEVELOPER_TOOLS = [
  // Linters, formatters and type checkers
  'ruff|black|blacken-docs|isort|yapf|autopep8|autoflake|pyupgrade|docformatter|flake8.*|pyflakes|pep8.*',
  'pycodestyle|pydocstyle|pylint.*|pylama|bandit|safety|pip-audit|codespell|vulture|interrogate|slotscheck',
  'mypy|(based)?pyright|pytype|pyre-check|pyrefly|ty|types-.*|.*-stubs|pre-commit.*|prek|deptry|zizmor',
  'pytest-(flake8|flakes|black|mypy|pylint|ruff|isort|pep8|pycodestyle|checkdocs|enabler|runner|watch.*|sugar)',
  // Documentation
  '.*sphinx.*|furo|alabaster|myst-.*|mkdocs.*|mike|pdoc3?|numpydoc|doc8|recommonmark|towncrier|scriv',
  // Building, releasing and running other tools
  'build|twine|flit|hatch|poetry|pdm|uv|pipenv|virtualenv|pip-tools|cibuildwheel|check-manifest|check-wheel-contents',
  'bump.*version|tbump|commitizen|python-semantic-release|zest-releaser|tox(-.*)?|nox|invoke|poethepoet',
  'coveralls|codecov|ipython|ipdb|pdbpp|pudb|ipykernel|jupyter(lab)?|notebook|asv',
];
const DEVELOPER_TOOL = new RegExp(`^(${DEVELOPER_TOOLS.join('|')})$`);

/** Only a deployment runs them, and they take minutes to compile. */
const COMPILED_SERVER = /^(uwsgi|mod-wsgi.*|meinheld|bjoern)$/;

/** Distributions whose module has another name. */
const MODULES: ReadonlyMap<string, string> = new Map([
  ['attrs', 'attr'],
  ['beautifulsoup4', 'bs4'],
  ['dnspython', 'dns'],
  ['djangorestframework', 'rest-framework'],
  ['grpcio', 'grpc'],
  ['opencv-python', 'cv2'],
  ['opencv-python-headless', 'cv2'],
  ['pillow', 'pil'],
  ['protobuf', 'google'],
  ['psycopg2-binary', 'psycopg2'],
  ['mysqlclient', 'mysqldb'],
  ['factory-boy', 'factory'],
  ['gitpython', 'git'],
  ['pyjwt', 'jwt'],
  ['pyyaml', 'yaml'],
  ['python-dateutil', 'dateutil'],
  ['python-dotenv', 'dotenv'],
  ['python-jose', 'jose'],
  ['pycryptodome', 'crypto'],
  ['pymongo', 'bson'],
  ['ruamel-yaml', 'ruamel'],
  ['scikit-image', 'skimage'],
  ['scikit-learn', 'sklearn'],
  ['zope-interface', 'zope'],
]);

/** They hold copies of other projects, which could leak a task's answer, so they are left out where possible. */
export const INSTALLERS: readonly string[] = ['pip', 'setuptools', 'wheel'];

export function isDeveloperTool(name: string): boolean {
  return DEVELOPER_TOOL.test(name);
}

export function isCompiledServer(name: string): boolean {
  return COMPILED_SERVER.test(name);
}

/** Whether a declared distribution, by its normalised name, provides one of these modules. */
export function providesAny(name: string, modules: ReadonlySet<string>): boolean {
  const bare = name.replace(/^(python-|django-|py-?)|-(python|py|binary)$/g, '');
  const spellings = [name, bare, name.replaceAll('-', ''), MODULES.get(name)];
  return [...modules].some((module) => spellings.includes(normalizeName(module)));
}

/** A guess, which is only ever shown to the user. */
export function distributionOf(module: string): string {
  const name = normalizeName(module);
  return [...MODULES].find(([, provided]) => provided === name)?.[0] ?? name;
}

/** Projects use these without declaring them, because every environment used to have them. */
export function importedInstallers(modules: ReadonlySet<string>): string[] {
  const names = INSTALLERS.filter((name) => modules.has(name));
  if (modules.has('distutils')) names.push('setuptools ; python_version >= "3.12"');
  // Later releases announce, and then make, the removal of pkg_resources.
  if (modules.has('pkg_resources')) names.push('setuptools<80.9');
  return names;
}
