import { treeOf } from '../../../support/git-fixtures.js';
import type { Release } from './package-index.js';

/** In the project's code, and in every released copy of it. */
export const FEATURE = 'the feature itself';

const CODE = `def main():\n    print("${FEATURE}")\n`;

/** A `src/` project whose build litters, and whose test dependencies bring released copies of it. */
export const gadget = treeOf({
  'pyproject.toml': `
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"

[project]
name = "gadget"
dynamic = ["version"]
readme = "README.md"
dependencies = ["spring"]
optional-dependencies = { test = ["testkit"], docs = ["unpublished"] }
scripts = { gadget = "gadget:main" }
entry-points."gadget.parts" = { own = "gadget:main" }
`,
  'setup.py': `
import os, pathlib, shutil, setuptools

version = os.environ["SETUPTOOLS_SCM_PRETEND_VERSION"]
pathlib.Path("src/gadget/_version.py").write_text(f"version = {version!r}")
pathlib.Path("src/gadget/stamp.py").write_text("state = 'rewritten'")
shutil.copytree("src/gadget", "build/lib/gadget", dirs_exist_ok=True)
setuptools.setup(version=version)
`,
  'README.md': `It prints "${FEATURE}".\n`,
  'src/gadget/__init__.py': CODE,
  'src/gadget/stamp.py': "state = 'committed'\n",
  'tests/test_environment.py': `
import importlib.metadata, importlib.util, pathlib, subprocess
import gadget, spring, testkit
from gadget import _version, stamp

WORKSPACE = pathlib.Path(__file__).parents[1]

def test_imports_the_workspace():
    assert pathlib.Path(gadget.__file__) == WORKSPACE / "src/gadget/__init__.py"

def test_workspace_is_clean():
    assert stamp.state == "committed"
    assert not (WORKSPACE / "build").exists()

def test_version():
    assert importlib.metadata.version("gadget") == _version.version == "2.5.0"

def test_entry_point():
    entries = importlib.metadata.distribution("gadget").entry_points
    assert [entry.load() for entry in entries if entry.group == "gadget.parts"] == [gadget.main]

def test_command():
    assert subprocess.check_output(["gadget"], text=True) == "${FEATURE}\\n"

def test_locked_dependency():
    assert spring.works

def test_no_installer():
    assert not any(map(importlib.util.find_spec, ["pip", "setuptools", "pkg_resources", "wheel"]))
`,
});

export const releases: Release[] = [
  { name: 'spring', version: '1.0', files: { 'spring.py': 'works = True\n' } },
  { name: 'testkit', version: '1.0', requires: ['gadget<2', 'gadget_fork'], files: { 'testkit.py': '' } },
  { name: 'gadget', version: '1.0', files: { 'gadget/__init__.py': CODE } },
  { name: 'gadget_fork', version: '1.0', files: { 'gadget/__init__.py': CODE } },
];
