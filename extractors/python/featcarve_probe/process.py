"""Readies a process to run the project's code."""

from __future__ import annotations

from .bytecode import cache_imports
from .folder_order import list_folders
from .job import Job


def ready_for(job: Job) -> None:
    if job.bytecode_cache:
        cache_imports(job.bytecode_cache, job.workspace)
    if job.folder_order:
        list_folders(job.folder_order)
