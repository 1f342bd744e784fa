"""Prepares a workspace, and runs its servers: control.py ACTION FOLDER [WORKSPACE [COMMAND...]].

seed     makes the empty databases, for many sandboxes to start from
prepare  commits the workspace, runs its set-up, and saves the servers' data
run      runs a command, with the servers as `prepare` left them
reset    puts the servers back to that state, for the command that `run` started
start    the same, for a person or an agent. It prepares the workspace the first time
stop     ends the servers
"""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from git_repository import commit_workspace, ignore_patterns
from servers import Servers
from service_plan import Plan, ServiceError, SetupError, read_plan
from setup_commands import run_setup

# `shared/services/runner.ts` must agree.
SERVICE_FAILED = 97
# `featcarve_probe/services.py` must agree.
RESTARTED = 10


def prepare(plan: Plan, servers: Servers, workspace: Path) -> None:
    if plan.git:
        commit_workspace(workspace, plan.untracked)
    if plan.setup:
        with servers.running():
            run_setup(plan, workspace)
            servers.stop(save=True)
    (plan.folder / "prepared").write_bytes(os.fsencode(workspace))


def run(plan: Plan, servers: Servers, workspace: Path, command: list[str]) -> int:
    _keep_first_path(plan, workspace)
    # Through a shell, for the usual status and message where the program is missing.
    command = ["/bin/sh", "-c", 'exec "$@"', "featcarve", *command]
    reset = json.dumps([sys.executable, "-ESB", __file__, "reset", str(plan.folder)])
    try:
        servers.start()
        env = {**os.environ, "FEATCARVE_RESET": reset} if plan.services else None
        status = subprocess.call(command, env=env)
    finally:
        # The command's result stands, whatever it did to the servers.
        with contextlib.suppress(ServiceError, OSError):
            servers.stop()
    if status == SERVICE_FAILED:
        # So that the command's own last line is never taken for ours.
        print(f"\nThe command exited with status {status}.", file=sys.stderr)
    return status if status >= 0 else 128 - status


def start(plan: Plan, servers: Servers, workspace: Path) -> None:
    if not (plan.folder / "prepared").exists():
        prepare(plan, servers, workspace)
        if plan.setup and (workspace / ".git/info").is_dir():
            made = json.loads((plan.folder / "out/written.json").read_bytes())["made"]
            with open(workspace / ".git/info/exclude", "ab") as exclude:
                exclude.write(ignore_patterns(made))
    servers.start(detach=True)
    for service in plan.services:
        print(f"{service['name']} is ready on localhost:{service['port']}")


def _keep_first_path(plan: Plan, workspace: Path) -> None:
    """The baseline moves its workspace, and set-up may have written the old path into a file."""
    if plan.setup:
        first = Path(os.fsdecode((plan.folder / "prepared").read_bytes()))
        if first != workspace and first.parent == workspace.parent:
            with contextlib.suppress(OSError):
                first.unlink(missing_ok=True)
                first.symlink_to(workspace)


def _add_clients_to_path(servers: Servers) -> None:
    """After the environment's own programs. Debian's /usr/bin/psql looks for clusters that are not there."""
    first, *rest = folders = os.environ.get("PATH", os.defpath).split(os.pathsep)
    added = [folder for folder in servers.client_folders() if folder not in folders]
    os.environ["PATH"] = os.pathsep.join([first, *added, *rest])


def act(action: str, folder: str, workspace: str = "", *command: str) -> int:
    plan = read_plan(Path(folder))
    servers = Servers(plan)
    _add_clients_to_path(servers)
    if action == "run":
        return run(plan, servers, Path(workspace), list(command))
    if action == "reset":
        return RESTARTED if servers.reset() else 0
    actions: dict[str, Callable[[], None]] = {
        "seed": servers.write_seed,
        "prepare": lambda: prepare(plan, servers, Path(workspace)),
        "start": lambda: start(plan, servers, Path(workspace)),
        "stop": servers.stop,
    }
    actions[action]()
    return 0


def main() -> int:
    try:
        return act(*sys.argv[1:])
    except SetupError as error:
        print(f"SetupError: {error}", file=sys.stderr)
        return 1
    except (ServiceError, OSError) as error:
        print(f"ServiceError: {error}", file=sys.stderr)
        return SERVICE_FAILED


if __name__ == "__main__":
    sys.exit(main())
