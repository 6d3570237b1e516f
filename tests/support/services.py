"""Real servers from PATH, on free loopback ports."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress

import pytest


def program(*names):
    """The path of a program. Without it the test is skipped, or fails where all must run."""
    for name in names:
        if path := shutil.which(name):
            return path
    stop = pytest.fail if os.environ.get("DEEPWEB_REQUIRE_SERVICES") else pytest.skip
    return stop(f"{names[0]} is not on PATH")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Service:
    """A server that can be stopped and started again on the same port and data."""

    def __init__(self, command, port, url):
        self.command, self.port, self.url = [str(part) for part in command], port, url

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL)
        deadline = time.monotonic() + 90
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 1):
                return self
            time.sleep(0.05)
        raise RuntimeError(f"{self.command[0]} did not start")

    def stop(self, how=signal.SIGKILL):
        self.process.send_signal(how)
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.stop()


def mongod(folder):
    port = free_port()
    options = ["--bind_ip", "127.0.0.1", "--nounixsocket", "--wiredTigerCacheSizeGB", "0.5"]
    command = [program("mongod"), "--dbpath", folder, "--port", port, *options]
    return Service(command, port, f"mongodb://127.0.0.1:{port}")


def redis_server(folder):
    port = free_port()
    options = ["--bind", "127.0.0.1", "--appendonly", "yes", "--save", ""]
    command = [program("redis-server"), "--dir", folder, "--port", port, *options]
    return Service(command, port, f"redis://127.0.0.1:{port}")
