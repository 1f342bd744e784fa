"""Turns a task's reference into a table of its answers. Run it with a job, in place of pytest.

It has the reference's functions record their calls while the tests run, and then takes their bodies away.
"""

from __future__ import annotations

import ast
import importlib
import json
import sys
from pathlib import Path

from bench_reference import FUNCTIONS

import pytest

_MODULE = "recorded_answers"


def _rewrite(source: bytes, file: str, ranges: list[list[int]], *, keeps_bodies: bool) -> bytes:
    lines = source.splitlines(keepends=True)
    holders: list[ast.AST] = [ast.parse(source)]
    functions = []
    for holder in holders:
        for node in ast.iter_child_nodes(holder):
            if not isinstance(node, FUNCTIONS):
                holders.append(node)
            elif any(first <= node.lineno <= last for first, last in ranges):
                functions.append(node)
    for function in sorted(functions, key=lambda each: -each.lineno):
        first = function.body[0]
        if not keeps_bodies:
            start = min(each.lineno for each in (first, *getattr(first, "decorator_list", ())))
            lines[start - 1 : function.end_lineno] = [lines[first.lineno - 1][: first.col_offset] + b"...\n"]
        indent = lines[function.lineno - 1][: function.col_offset]
        name = f"{Path(file).stem}.{function.name}.{function.lineno}"
        lines.insert(function.lineno - 1, indent + f"@__import__('{_MODULE}').answered('{name}')\n".encode())
    return b"".join(lines)


def main(job_file: str) -> None:
    job = json.loads(Path(job_file).read_text(encoding="utf-8"))
    sources = {file: Path(file).read_bytes() for file in job["ranges"]}

    def write(*, keeps_bodies: bool) -> None:
        for file, source in sources.items():
            Path(file).write_bytes(_rewrite(source, file, job["ranges"][file], keeps_bodies=keeps_bodies))

    code = Path(__file__).with_name("bench_answers.py").read_text(encoding="utf-8")
    module = Path(job["root"], f"{_MODULE}.py")
    module.write_text(code, encoding="utf-8")
    write(keeps_bodies=True)
    sys.path.insert(0, "")
    pytest.main(job["arguments"])
    write(keeps_bodies=False)
    table = importlib.import_module(_MODULE).TABLE
    rows = "".join(
        f"    {key!r}: {answers[:1] if len(set(answers)) == 1 else answers!r},\n"
        for key, answers in table.items()
    )
    module.write_text(f"{code}\n\nIS_RECORDING = False\nTABLE = {{\n{rows}}}\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
