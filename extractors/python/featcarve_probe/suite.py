"""Starts pytest as the project would."""

from __future__ import annotations

from importlib.util import find_spec

import pytest

from .job import Job


def run_pytest(job: Job, plugins: list[object]) -> int:
    seed = ["--hypothesis-seed=0"] if find_spec("_hypothesis_pytestplugin") else []
    return int(pytest.main([*seed, *job.arguments], plugins))
