"""The pytest plugin that keeps a run cheap in which many tests are expected to fail."""

from __future__ import annotations

import pytest

_ENOUGH = 20


class FewTracebacks:
    """Writing a traceback takes longer than most tests, so later failures go without."""

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self._style = session.config.option.tbstyle

    def pytest_exception_interact(self, node: pytest.Item | pytest.Collector) -> None:
        if node.session.testsfailed >= _ENOUGH:
            node.config.option.tbstyle = "no"

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        # Or the summary would not show the first ones either.
        session.config.option.tbstyle = self._style
