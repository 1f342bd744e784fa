"""Finds the options that make a difference to a script's answers. Only those does it show."""

from __future__ import annotations

import ast
from collections.abc import Collection, Sequence

from ..nodes import clone, nodes_of
from .branches import Outputs
from .observations import Step

# Each costs a run.
_MAX_OPTIONS = 3


def find_effective(script: Sequence[Step], options: Collection[str], outputs_of: Outputs) -> list[str]:
    nodes = (node for _, statement in script for node in nodes_of(statement))
    given = dict.fromkeys(node.arg for node in nodes if isinstance(node, ast.keyword) and node.arg in options)
    outputs = outputs_of(script)
    return [
        name for name in list(given)[:_MAX_OPTIONS] if name and outputs_of(_without(script, name)) != outputs
    ]


def _without(script: Sequence[Step], option: str) -> list[Step]:
    steps = [Step(kind, clone(statement)) for kind, statement in script]
    for node in (node for _, statement in steps for node in nodes_of(statement)):
        if isinstance(node, ast.Call):
            node.keywords = [each for each in node.keywords if each.arg != option]
    return steps
