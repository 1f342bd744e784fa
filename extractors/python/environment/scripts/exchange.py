"""How a script that runs in an install's sandbox gets its request and gives its reply."""

from __future__ import annotations

import json
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import Any

SOURCE = Path("source").resolve()
SITE_PACKAGES = Path(sysconfig.get_path("purelib"))


def serve(handle: Callable[[Any], object]) -> None:
    """Files, not streams: anything that is installed may print while Python starts."""
    reply = handle(json.loads(Path("request.json").read_bytes()))
    Path("reply").mkdir(exist_ok=True)
    Path("reply/reply.json").write_text(json.dumps(reply), encoding="ascii")
