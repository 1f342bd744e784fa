"""Writes console scripts as an installer would."""

from __future__ import annotations

import re
import shlex
import sys
from pathlib import Path

BIN = Path(sys.executable).parent

# Both a shell script and a Python one, as a plain #! line cannot hold a long path or a space.
TEMPLATE = """#!/bin/sh
'''exec' {python} "$0" "$@"
' '''
import sys
from {module} import {name}
if __name__ == "__main__":
    sys.exit({function}())
"""


def write_launcher(command: str, entry_point: str) -> None:
    match = re.match(r"([\w.]+)\s*:\s*([\w.]+)", entry_point)
    if not match or "/" in command or re.fullmatch(r"python[\d.]*|\.*", command):
        return
    module, function = match.groups()
    text = TEMPLATE.format(
        python=shlex.quote(sys.executable),
        module=module,
        name=function.partition(".")[0],
        function=function,
    )
    path = BIN / command
    path.unlink(missing_ok=True)
    path.write_text(text, encoding="utf-8")
    path.chmod(0o755)
