"""Keeps the tests that a JSON file lists. Thousands of ids as arguments would make pytest needlessly slow."""

from __future__ import annotations

import json
from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--bench-select")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    wanted = set(json.loads(Path(config.getoption("--bench-select")).read_text(encoding="utf-8")))
    items[:] = [item for item in items if item.nodeid in wanted]
