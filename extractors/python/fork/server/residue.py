"""What a command can leave in a sandbox that no wipe removes."""

from __future__ import annotations

import contextlib
import os

_TIME_WAIT = "06"


def of_sandbox(root: str) -> list[object]:
    devices = [(folder, sorted(names + files)) for folder, names, files in os.walk("/dev")]
    folders = [
        (os.stat(folder).st_mode, _attributes(folder)) for folder in (root, "/tmp", "/dev", "/dev/shm")
    ]
    shared_memory = [_read(f"/proc/sysvipc/{kind}") for kind in ("shm", "sem", "msg")]
    # Keyrings come and go with the host's own processes.
    keys = [line.split()[0] for line in _read("/proc/keys").splitlines() if " keyring " not in line]
    return [devices, folders, shared_memory, keys, _blocked_ports()]


def of_process(pid: int) -> object:
    """What another process of the same user may change, and a child inherits. None if the process is gone."""
    try:
        scheduling = (
            os.getpriority(os.PRIO_PROCESS, pid),
            os.sched_getscheduler(pid),
            os.sched_getaffinity(pid),
        )
    except OSError:
        return None
    return scheduling, _read(f"/proc/{pid}/limits"), _read(f"/proc/{pid}/oom_score_adj")


def other_processes() -> set[int]:
    """The living processes that this one may signal."""
    found = set()
    for pid in (int(name) for name in os.listdir("/proc") if name.isdigit()):
        with contextlib.suppress(OSError):
            os.kill(pid, 0)
            # A process whose first thread has ended looks dead while its other threads run on.
            is_dead = _read(f"/proc/{pid}/stat").rpartition(") ")[2].startswith("Z")
            if not is_dead or len(os.listdir(f"/proc/{pid}/task")) > 1:
                found.add(pid)
    return found - {os.getpid()}


def _blocked_ports() -> list[int]:
    """A closed connection holds its port for a minute. Only one that a test chose is wanted again."""
    # The lists below take a walk through all the kernel's sockets, and this count does not.
    if " tw 0 " in _read("/proc/net/sockstat"):
        return []
    lowest_random = int((_read("/proc/sys/net/ipv4/ip_local_port_range").split() or ["32768"])[0])
    rows = [line.split() for name in ("tcp", "tcp6") for line in _read(f"/proc/net/{name}").splitlines()[1:]]
    ports = (int(row[1].rpartition(":")[2], 16) for row in rows if row[3] == _TIME_WAIT)
    return [port for port in ports if port < lowest_random]


def _attributes(folder: str) -> list[str]:
    try:
        return os.listxattr(folder)
    except OSError:
        return []


def _read(path: str) -> str:
    try:
        with open(path, encoding="latin-1") as file:
            return file.read()
    except OSError:
        return ""
