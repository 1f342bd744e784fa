"""Caches the workspace's bytecode by content: every run has a fresh workspace of nearly the same files."""

from __future__ import annotations

import _imp
import contextlib
import hashlib
import marshal
import os
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any, TypeVar, cast

Value = TypeVar("Value")


def cache_imports(cache: str, workspace: str) -> None:
    original = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, fullname: str) -> CodeType | None:
        if not loader.path.startswith(workspace + os.sep):
            return original(loader, fullname)
        return _cached_code(cache, "import", loader.path, lambda: original(loader, fullname))

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]


def cache_test_modules(cache: str) -> None:
    """Rewriting `assert` statements is the larger cost. pytest has no hook for it.

    It rewrites the packages of its plugins too, and cannot store the result in a read-only environment.
    """
    from _pytest.assertion import rewrite

    original = getattr(rewrite, "_rewrite_test", None)
    if original is None:
        return

    def rewrite_test(path: os.PathLike[str], config: Any) -> Any:
        return os.stat(path), _cached_code(cache, "test", os.fspath(path), lambda: original(path, config)[1])

    rewrite._rewrite_test = rewrite_test  # type: ignore[assignment]


def _cached_code(cache: str, kind: str, path: str, build: Callable[[], CodeType | None]) -> CodeType | None:
    code = cached(cache, kind, path, build)
    if code:
        _imp._fix_co_filename(code, path)  # type: ignore[attr-defined,unused-ignore]
    return code


def cached(cache: str, kind: str, path: str, build: Callable[[], Value]) -> Value:
    """Whatever follows from a file's content alone, and `marshal` can store."""
    try:
        with open(path, "rb") as source:
            digest = hashlib.sha256(source.read()).hexdigest()
    except OSError:
        return build()
    entry = os.path.join(cache, f"{digest}.{kind}.{sys.implementation.cache_tag}")

    with contextlib.suppress(OSError, EOFError, ValueError), open(entry, "rb") as stored:
        return cast(Value, marshal.loads(stored.read()))

    value: Any = build()
    with contextlib.suppress(OSError):
        os.makedirs(cache, exist_ok=True)
        draft = f"{entry}.{os.urandom(8).hex()}"
        with open(draft, "wb") as file:
            file.write(marshal.dumps(value))
        os.replace(draft, entry)
    return cast(Value, value)
