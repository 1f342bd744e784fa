"""Redis or Valkey."""

from __future__ import annotations

import os
import signal

from server import Server, run_tool


class Redis(Server):
    title = "Redis"
    program_names = ("redis-server", "valkey-server")
    save_signal = signal.SIGTERM
    quit_signal = signal.SIGKILL
    connection_words = b"Accepted "

    def command(self) -> list[str]:
        password = self.service.get("password")
        lines = [
            f"bind {' '.join(self.addresses())}",
            f"port {self.port}",
            f"dir {_quoted(str(self.data))}",
            "loglevel verbose",
            # It never saves by itself, but with any such rule it does when it is asked to end.
            "save 31536000 1",
            *([f"requirepass {_quoted(password)}"] if password else []),
        ]
        run_tool(["mkdir", "-p", self.data])
        config = self.data.parent.with_name("redis.conf")
        config.write_text("".join(f"{line}\n" for line in lines))
        config.chmod(0o644)
        return [str(self.program()), str(config)]


def _quoted(text: str) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in os.fsencode(text)) + '"'
