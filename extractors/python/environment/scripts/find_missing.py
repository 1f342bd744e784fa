"""Lists the modules that installed packages import and that nothing provides."""

from __future__ import annotations

import importlib
from importlib import metadata

from exchange import serve


def pytest_plugins() -> list[str]:
    return [
        entry.module
        for dist in metadata.distributions()
        for entry in dist.entry_points
        if entry.group == "pytest11"
    ]


def find_missing(modules: list[str]) -> list[str]:
    missing = set()
    for module in [*modules, *pytest_plugins()]:
        try:
            importlib.import_module(module)
        except ModuleNotFoundError as error:
            if error.name and error.name != module:
                missing.add(error.name.partition(".")[0])
        except (Exception, SystemExit):
            continue
    return sorted(missing)


if __name__ == "__main__":
    serve(find_missing)
