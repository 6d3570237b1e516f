"""What one command costs."""

from __future__ import annotations

import os
import subprocess
import sys


def measure(*arguments: object) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of one `deepweb` command."""
    command = [sys.executable, "-m", "deepweb_spiders", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"deepweb {arguments[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
