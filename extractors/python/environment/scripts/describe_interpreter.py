"""Prints where the Python that runs it lives. For a virtual environment, that is its base."""

from __future__ import annotations

import glob
import json
import os
import site
import sys
import sysconfig

# The system's own Pythons are in sight of every sandbox, and may hold pip or the project.
SYSTEM_PACKAGES = [
    "/usr/lib*/python*/*-packages",
    "/usr/lib*/python*/ensurepip/_bundled",
    "/usr/local/lib*/python*/*-packages",
    "/usr/local/lib*/python*/ensurepip/_bundled",
    "/usr/share/python-wheels",
]


def main() -> None:
    path = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    prefixes = [sys.base_prefix, sys.base_exec_prefix]
    # Linux distributions keep ensurepip's wheels in a folder of their own.
    wheels = [
        os.path.join(os.path.dirname(os.__file__), "ensurepip", "_bundled"),
        sysconfig.get_config_var("WHEEL_PKG_DIR") or "/usr/share/python-wheels",
    ]
    packages = site.getsitepackages(prefixes)
    pips = [
        wheel
        for folder in wheels
        for wheel in sorted(glob.glob(os.path.join(glob.escape(folder), "pip-*.whl")))
    ] + [folder for folder in packages if os.path.isdir(os.path.join(folder, "pip"))]
    others = [folder for pattern in SYSTEM_PACKAGES for folder in glob.glob(pattern)]
    description = {
        "path": path,
        "version": ".".join(map(str, sys.version_info[:3])),
        "homes": folders([*prefixes, os.path.dirname(os.path.dirname(path))]),
        "packages": folders(wheels + packages + others),
        "pip": pips[0] if pips else None,
    }
    print(json.dumps(description))


def folders(paths: list[str]) -> list[str]:
    real = {os.path.realpath(path) for path in paths if os.path.isdir(path)}
    return sorted(real - {"/"})


if __name__ == "__main__":
    main()
