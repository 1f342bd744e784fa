"""What the server answers. They are plain dictionaries, to which a later server may add keys."""

from __future__ import annotations

from typing import Any, Literal, TypedDict

Spec = Literal["fuzzy-1", "fuzzy-2", "fuzzy-3", "full"]
Persona = Literal["cooperative", "neutral", "terse", "impatient"]
Status = Literal["resolved", "unresolved", "not-applied", "timeout", "tampered", "error"]


class Health(TypedDict):
    status: str
    runtime: str
    isolated: bool
    tasks: int
    running: int
    waiting: int
    episodes: int
    warm: int


class TestCounts(TypedDict):
    fail_to_pass: int
    pass_to_pass: int


class Task(TypedDict):
    instance_id: str
    title: str
    level: int
    language: str
    repo: str
    stratum: str | None
    flags: list[str]
    tests: TestCounts


class Statement(Task):
    spec: Spec
    interface: bool
    statement: str


class Opened(TypedDict):
    id: str
    instance_id: str
    spec: Spec
    interface: bool
    statement: str
    statement_file: str
    workdir: str
    isolated: bool
    idle_seconds: float
    command_seconds: float


class CommandOutcome(TypedDict):
    exit_code: int | None
    timed_out: bool
    output: str
    seconds: float


class Answer(TypedDict):
    answer: str
    facts: list[str]
    questions_left: int


class Prediction(TypedDict):
    instance_id: str
    model_patch: str


class FailToPass(TypedDict):
    passed: list[str]
    failed: list[str]


class PassToPass(TypedDict):
    passed: int
    failed: list[str]


class _Scores(TypedDict):
    instance_id: str
    n_attempt: int
    digest: str
    status: Status
    # None on `error`, which is the machine's fault and says nothing about the solution.
    reward: float | None
    seconds: float


class Result(_Scores, total=False):
    """The keys below are absent when the server runs with `--scores-only`."""

    patch_sha256: str
    reason: str | None
    fail_to_pass: FailToPass
    pass_to_pass: PassToPass
    excused: list[str]
    suspicious: list[str]
    agreement: float | None
    ignored_files: list[str]
    failure_modes: dict[str, int]
    diagnosis: dict[str, Any] | None
    oracle: dict[str, Any] | None
    claimed_finished: bool | None
    usage: dict[str, Any] | None
