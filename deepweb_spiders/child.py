"""The `deepweb` command in a process of its own.

The console and notebooks crawl this way, since they have an event loop and logging of their own.
"""

from __future__ import annotations

import math
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence

from deepweb_spiders.errors import DeepwebError, InputError

_PATIENCE_SECONDS = 20
_TAIL_BYTES = 8000


class Command:
    def __init__(self, arguments: Sequence[str], store_address: str) -> None:
        self.stopping = False
        self._printed = tempfile.TemporaryFile()  # noqa: SIM115 - closed by `close`
        self._process = subprocess.Popen(
            [sys.executable, "-m", "deepweb_spiders", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=self._printed,
            stderr=subprocess.STDOUT,
            # Not an argument, where other users of the machine could read a password in it.
            env={
                **os.environ,
                "DEEPWEB_STORE": store_address,
                "PYTHONUNBUFFERED": "1",
                "PYTHONUTF8": "1",
            },
            # Ctrl-C reaches it once, through us; a second one would skip its orderly stop.
            start_new_session=True,
        )

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    @property
    def state(self) -> str:
        if self.running:
            return "stopping" if self.stopping else "running"
        return "stopped" if self.stopping else "failed" if self._process.returncode else "finished"

    def printed(self, most: int = _TAIL_BYTES) -> str:
        """The end of its output so far."""
        size = os.fstat(self._printed.fileno()).st_size
        tail = os.pread(self._printed.fileno(), min(size, most), max(0, size - most))
        return tail.decode(errors="replace")

    def failure(self) -> str:
        last_line = self.printed().strip().rpartition("\n")[2]
        return last_line.removeprefix("deepweb: ") or "the command failed"

    def wait(self) -> None:
        self._process.wait()
        if self.state == "failed":
            raise DeepwebError(self.failure())

    def stop(self) -> None:
        if self.running and not self.stopping:
            self.stopping = True
            self._process.send_signal(signal.SIGINT)

    def close(self) -> None:
        self.stop()
        try:
            self._process.wait(_PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._printed.close()


def harvest_options(delay: float | None, max_requests: int | None) -> list[str]:
    if delay is not None and not 0 <= delay < math.inf:
        raise InputError("the delay must be 0 seconds or more")
    if max_requests is not None and max_requests < 1:
        raise InputError("the most requests must be 1 or more")
    given = {"--delay": delay, "--max-requests": max_requests}
    return [f"{name}={value}" for name, value in given.items() if value is not None]
