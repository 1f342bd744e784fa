"""Copies the interpreter's own pip to a folder, or into the environment when none is named.

This is several times quicker than ensurepip, and brings no setuptools with it.
"""

from __future__ import annotations

import shutil
import zipfile
from pathlib import Path
from typing import Any

from exchange import SITE_PACKAGES, serve
from launchers import write_launcher


def unpack(request: dict[str, Any]) -> None:
    pip = Path(request["pip"])
    target = Path(request["target"] or SITE_PACKAGES)
    if target == SITE_PACKAGES and (target / "pip").exists():
        return
    if pip.is_dir():
        for folder in [pip / "pip", *pip.glob("pip-*.dist-info")]:
            shutil.copytree(folder, target / folder.name)
    else:
        with zipfile.ZipFile(pip) as wheel:
            wheel.extractall(target)
    if target == SITE_PACKAGES:
        for name in ("pip", "pip3"):
            write_launcher(name, "pip._internal.cli.main:main")
    else:
        # pip would see itself as installed, and never install the pip that a lock names.
        for folder in target.glob("pip-*.dist-info"):
            shutil.rmtree(folder)


if __name__ == "__main__":
    serve(unpack)
