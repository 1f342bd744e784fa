import { expect, it } from 'vitest';
import { pythonCi } from '../../../../extractors/python/environment/ci/conventions.js';
import { pythonsUsed } from '../../../../extractors/python/environment/interpreter/versions.js';
import { readProject } from '../../../../extractors/python/environment/project/project.js';
import { readCi } from '../../../../extractors/shared/ci/project-ci.js';
import { findServers } from '../../../../extractors/shared/ci/servers.js';
import { setupSteps } from '../../../../extractors/shared/ci/setup-steps.js';
import { testVariables } from '../../../../extractors/shared/ci/variables.js';
import { warningsOfBrokenCi } from '../../../../extractors/shared/ci/yaml.js';
import { type Files, treeOf } from '../../../support/git-fixtures.js';

function learn(files: Files, subdir?: string) {
  const project = readProject(treeOf(files), subdir);
  const ci = readCi(project, pythonCi);
  const { services, hosts } = findServers(project, ci, undefined, pythonCi);
  return {
    test: ci.test?.words.join(' '),
    pythons: pythonsUsed(project, ci.versions),
    services,
    variables: testVariables(project, ci, hosts, pythonCi),
    setup: setupSteps(ci, project.folder, services.length > 0, pythonCi),
  };
}

const workflow = (jobs: object) => ({ '.github/workflows/ci.yml': JSON.stringify({ jobs }) });
const steps = (...lines: string[]) => workflow({ test: { steps: lines.map((run) => ({ run })) } });

const POSTGRES = { name: 'postgresql', port: 5432, users: ['shop'], databases: ['orders'] };
const DATABASE_URL = 'postgres://shop:pw@127.0.0.1:5432/orders';

it.each<[string, Files]>([
  [
    'GitHub Actions',
    {
      '.github/workflows/ci.yml': `
jobs:
  lint:
    steps: [{ run: mkdir wrong }]
  test:
    strategy: { matrix: { python: ['3.11'], user: [shop] } }
    services:
      db: { image: 'postgres:16', env: { POSTGRES_USER: '\${{ matrix.user }}', POSTGRES_DB: orders } }
    env: { TOKEN: '\${{ secrets.TOKEN }}', PYTHONUNBUFFERED: 1 }
    steps:
      - run: echo "DATABASE_URL=postgres://shop:pw@db:5432/orders" >> $GITHUB_ENV
      - run: mkdir data && alembic upgrade head
      - run: pytest
      - run: mkdir later`,
    },
  ],
  [
    'GitLab',
    {
      '.gitlab-ci.yml': `
.base: { image: 'python:3.11', services: ['postgres:16'], before_script: [mkdir data] }
test:
  extends: .base
  variables: { DATABASE_URL: 'postgres://shop:pw@postgres:5432/orders' }
  script: [alembic upgrade head, pytest]`,
    },
  ],
  [
    'CircleCI',
    {
      '.circleci/config.yml': `
jobs:
  test:
    docker: [{ image: 'cimg/python:3.11', environment: { DATABASE_URL: '${DATABASE_URL}' } }, { image: 'cimg/postgres:16' }]
    steps: [checkout, { run: mkdir data }, { run: { command: alembic upgrade head } }, { run: pytest }]`,
    },
  ],
  [
    'Travis',
    {
      '.travis.yml': `python: ['3.11']\r\nservices: [postgresql]\r\nenv: { global: ['DATABASE_URL=${DATABASE_URL}'] }\r\nbefore_script: [mkdir data, alembic upgrade head]\r\nscript: pytest`,
    },
  ],
])('learns servers, variables and steps from %s', (_, files) => {
  expect(learn(files)).toEqual({
    test: 'pytest',
    pythons: ['3.11'],
    services: [POSTGRES],
    variables: { DATABASE_URL },
    setup: ['mkdir -p data', 'alembic upgrade head'],
  });
});

it.each<[string, Files]>([
  ['a script', { ...steps('bash scripts/test.sh -x'), 'scripts/test.sh': 'export MODE=test\npytest "$@"' }],
  ['a Makefile', { ...steps('make check'), Makefile: 'RUN = uv run\ncheck:\n\t@MODE=test $(RUN) pytest -x' }],
  ['tox', { ...steps('tox'), 'tox.ini': '[testenv]\nsetenv = MODE = test\ncommands = pytest -x {posargs}' }],
  ['coverage', steps('env MODE=test python3 -m coverage run --branch -m pytest -x')],
  ['a Makefile, where there is no CI', { Makefile: 'test:\n\tMODE=test poetry run pytest -x' }],
])('follows the job through %s', (_, files) => {
  expect(learn(files)).toMatchObject({ test: 'pytest -x', variables: { MODE: 'test' } });
});

it('ends on scripts that call each other', () => {
  expect(learn({ ...steps('sh a.sh', 'pytest'), 'a.sh': 'mkdir data\nsh a.sh' }).test).toBe('pytest');
});

it('passes over a CI file that is not YAML, and says so', () => {
  const files = { '.github/workflows/ci.yml': 'jobs:\n\ttest:', 'tox.ini': '[testenv]\ncommands = pytest' };
  expect(learn(files).test).toBe('pytest');
  expect(warningsOfBrokenCi(treeOf(files))).toEqual([
    '.github/workflows/ci.yml is not valid YAML at line 2, so nothing is learnt from it.',
  ]);
});

it('finds the servers that Compose starts for a project in a folder', () => {
  const files = {
    ...workflow({
      test: {
        steps: [
          { run: 'docker compose up -d db cache' },
          { run: 'python app/seed.py && pytest', 'working-directory': 'backend' },
        ],
      },
    }),
    '.env': 'USER_NAME=shop\n',
    'compose.yml': `services:
  db: { image: postgres, environment: ['POSTGRES_USER=\${USER_NAME}', POSTGRES_DB=orders] }
  cache: { image: redis, ports: ['6380:6379'], command: redis-server --requirepass pw }
  search: { image: redis }`,
    'backend/app/seed.py': '',
  };
  expect(learn(files, 'backend')).toMatchObject({
    services: [POSTGRES, { name: 'redis', port: 6380, password: 'pw' }],
    setup: ['python app/seed.py'],
  });
});

it('takes from an example env file only what the code cannot do without', () => {
  const files = {
    '.env.example': '\uFEFFexport DEBUG=false\r\n  \r\nSECRET_KEY="a b" # change it\r\n',
    'app.py': 'os.environ["SECRET_KEY"]\nos.environ.get("DEBUG", "true")',
  };
  expect(learn(files).variables).toEqual({ SECRET_KEY: 'a b' });
});

it.each([
  ["touch 'a; rm b' 'c$(id)'", ["touch 'a; rm b' 'c$(id)'"]],
  ['touch $(id) `id`', []],
  ['curl https://example.invalid/install | sh', []],
  ['cp settings.py ~/settings.py; mkdir /var/data', []],
  ['if [ -n "$X" ]; then mkdir data; fi', []],
])('repeats a step only as plain words, in the workspace: %s', (line, setup) => {
  expect(learn(steps(line, 'pytest')).setup).toEqual(setup);
});
