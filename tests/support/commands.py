"""Run the product as users do."""

import json
import subprocess
import sys


def deepweb(*arguments, check=True, **options):
    command = [sys.executable, "-m", "deepweb_spiders", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert not check or done.returncode == 0, done.stderr
    return done


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]
