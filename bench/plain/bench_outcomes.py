"""A pytest plugin that writes down pytest's own reports, and changes nothing about the run."""

from __future__ import annotations

import json
from pathlib import Path

import pytest

_outcomes: dict[str, str] = {}


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--bench-outcomes", help="the JSON file to write")


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        _outcomes[report.nodeid] = "failed"


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if report.failed or _outcomes.get(report.nodeid) == "failed":
        _outcomes[report.nodeid] = "failed"
    elif report.skipped or hasattr(report, "wasxfail"):
        _outcomes[report.nodeid] = "skipped"
    elif report.when == "call":
        _outcomes[report.nodeid] = "passed"


def pytest_sessionfinish(session: pytest.Session) -> None:
    if not hasattr(session.config, "workerinput"):
        Path(session.config.getoption("--bench-outcomes")).write_text(json.dumps(_outcomes))
