"""Tells a test that checks a text from one that only meets code which knows no other spelling of it."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Collection

import pytest

from .alter import other_text

# With the first three, it may be a test's input or file that has the text. The rest are a test's own verdict.
_OF_TESTS = (KeyError, AttributeError, OSError, AssertionError, pytest.fail.Exception)


def complaint_in(error: pytest.ExceptionInfo[BaseException], test_files: Collection[str]) -> str:
    """The message of an error that is no check of a test's."""
    with contextlib.suppress(Exception):
        if not error.errisinstance(_OF_TESTS) and os.fspath(error.traceback[-1].path) not in test_files:
            return str(error.value)
    return ""


def rejects(complaint: str, text: str) -> bool:
    """Whether it quotes a word that only the other spelling has, as "no route is called 'hoxme'" does."""
    own, other, quoted = ({*re.findall(r"\w+", each)} for each in (text, other_text(text), complaint))
    return not quoted.isdisjoint(other - own)
