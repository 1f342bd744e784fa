import { expect, test } from 'vitest';
import { openDataset } from '../../index.js';
import { carve } from '../support/extraction.js';
import { DISCOUNT, repositoryOf, shop } from '../support/shop.js';
import { expectSound } from '../support/soundness.js';

/** As Meson and CMake do, it builds apart from the source. Each build has another number, and needs no compiler. */
const BACKEND = `import pathlib, uuid, zipfile

def build_wheel(folder, config_settings=None, metadata_directory=None):
    files = {str(path): path.read_text() for path in pathlib.Path("shop").glob("*.py")}
    files["shop/native.so"] = uuid.uuid4().hex
    files["shop-1.dist-info/METADATA"] = "Metadata-Version: 2.1\\nName: shop\\nVersion: 1\\n"
    files["shop-1.dist-info/WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
    files["shop-1.dist-info/RECORD"] = "".join(f"{name},,\\n" for name in [*files, "shop-1.dist-info/RECORD"])
    with zipfile.ZipFile(f"{folder}/shop-1-py3-none-any.whl", "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)
    return "shop-1-py3-none-any.whl"
`;

test('a compiled project is built once, and every cut of its Python runs on that build', async () => {
  const repo = await repositoryOf({
    ...shop,
    'pyproject.toml':
      '[project]\nname = "shop"\nversion = "1"\n[build-system]\nrequires = []\nbuild-backend = "mesonpy"\nbackend-path = ["backend"]\n',
    'backend/mesonpy.py': BACKEND,
    'shop/__init__.py':
      'import pathlib\n\nBUILD = pathlib.Path(__file__).with_name("native.so").read_text()\n',
    'conftest.py': `import shop

def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"build {shop.BUILD}")
`,
  });
  const carved = await carve(repo, DISCOUNT);
  const dataset = await openDataset(carved.dataset);
  const { generated } = (await dataset.repository(carved.task.repo.dir)).environment;
  const { logs } = await dataset.taskFiles(carved.task);

  expect([...generated.keys()]).toEqual(['shop/native.so']);
  const builds = ['fail_to_pass', 'stub', 'gold', 'pass_to_pass'].map(
    (gate) => logs[`${gate}.log`]?.match(/build (\w+)/)?.[1],
  );
  expect(builds).toEqual(Array(4).fill(`${generated.get('shop/native.so')?.bytes}`));
  await expectSound(carved);
});
