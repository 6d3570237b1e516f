from pathlib import Path

import pytest

from tests.support.commands import deepweb, json_lines


@pytest.fixture
def harvest():
    """Run `deepweb harvest` on a served site, and return what it printed and the rows it wrote."""

    def run(server, *options):
        done = deepweb("harvest", server.url, "--delay", 0, "-o", "out.jsonl", *options)
        return done.stdout, json_lines(Path("out.jsonl").read_text("utf-8"))

    return run
