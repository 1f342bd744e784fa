"""Starts pytest as the project would."""

from __future__ import annotations

import os
import sys
from collections.abc import Generator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pytest

from .job import Job


class OwnSettings:
    """Shows plugins the project's settings file and folder, though pytest has read a copy of ours.

    Test ids start at the workspace's root, so that stays the root while they are made.
    """

    def __init__(self, workspace: str, config_file: str) -> None:
        self._workspace = Path(workspace)
        self._file = self._workspace / config_file
        # A file among the tests is only found when they are named, and the project is still run from above.
        self._root = min(self._file.parent, Path(os.getcwd()), key=lambda path: len(path.parts))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Generator[None, None, None]:
        early_config._inipath, early_config._rootpath = self._file, self._root
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self, session: Any) -> Generator[None, None, None]:
        session.config._rootpath = self._workspace
        yield
        session.config._rootpath = self._root


class CheapPasswords:
    """Django's million rounds guard stored passwords, and cost a test half a second for each user."""

    def pytest_collection_finish(self) -> None:
        if hashers := sys.modules.get("django.contrib.auth.hashers"):
            hashers.PBKDF2PasswordHasher.iterations = 100


def run_pytest(job: Job, plugins: list[object]) -> int:
    options = ["--hypothesis-seed=0"] if find_spec("_hypothesis_pytestplugin") else []
    if job.config_file:
        plugins = [*plugins, OwnSettings(job.workspace, job.config_file)]
    if job.cheap_passwords:
        plugins = [*plugins, CheapPasswords()]
    if job.django_command:
        from .django_runner import DjangoRunner

        options += ["-p", "no:django"]
        plugins = [*plugins, DjangoRunner(job.django_command)]
    return int(pytest.main([*options, *job.arguments], plugins))
