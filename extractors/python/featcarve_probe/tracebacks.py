"""The pytest plugin that keeps a run cheap in which many tests are expected to fail."""

from __future__ import annotations

import pytest

_ENOUGH = 20


class FewTracebacks:
    """Writing a traceback takes longer than most tests, so later failures give only their message."""

    def pytest_exception_interact(self, node: pytest.Item | pytest.Collector) -> None:
        if node.session.testsfailed >= _ENOUGH:
            node.config.option.tbstyle = "value"
