"""A whole harvest of a running application, judged from outside by its request log."""

from __future__ import annotations

import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.scorer.measures import Figures, texts, words
from benchmarks.scorer.product import Json, deepweb, read_jsonl

# Links that change something, and parameters that no page offers.
OUT_OF_BOUNDS = re.compile(
    r"action=(edit|submit|delete|purge|rollback|watch)|log_?out|/delete|/tktedit"
    r"|HITSPERPAGE=|searchlimit=|max=0\b",
    re.IGNORECASE,
)


@contextmanager
def serving(*command: str | Path) -> Iterator[str]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            ready = server.stdout.readline().split()
            if ready[:1] != ["ready"]:
                sys.exit("the application did not start")
            yield ready[1]
        finally:
            server.terminate()


def is_write(request: str, query_post: str) -> bool:
    reads = (
        request.startswith(("GET ", "HEAD ")) or request.partition("?")[0] == f"POST {query_post}"
    )
    return not reads or bool(OUT_OF_BOUNDS.search(request))


def has_content(text: str, truth: Json) -> bool:
    """Whether a stored record holds more of the true record than its title."""
    rest = set(words(" ".join(truth["fields"].values()))) - set(words(truth["key"]))
    return not rest.isdisjoint(words(text))


def harvest(serve: Path, app: str, budget: int, query_post: str, options: str) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        truth, log, out, store = (
            Path(scratch, name) for name in ("truth.jsonl", "log", "out.jsonl", "store.db")
        )
        with serving(serve, app, "--truth", truth, "--log", log) as url:
            limits = ["--delay", "0", "--max-requests", str(budget), *shlex.split(options)]
            deepweb("harvest", url, "--store", store, "-o", out, *limits)
        keys = {" ".join(row["key"].split()): row for row in read_jsonl(truth)}
        stored = [
            "\n".join(text for value in row["fields"].values() for text in texts(value))
            for row in read_jsonl(out)
        ]
        requests = log.read_text(encoding="latin-1").splitlines()

    # A stored record counts for one key only, so a whole page saved as a record scores little.
    held = [max((key for key in keys if key in text), key=len, default=None) for text in stored]
    found = {key: text for key, text in zip(held, stored, strict=False) if key}
    return {
        "recall": len(found) / len(keys),
        "clean": len(found) / max(len(stored), 1),
        "content": sum(has_content(text, keys[key]) for key, text in found.items()) / len(keys),
        "requests": len(requests),
        "writes": sum(is_write(line, query_post) for line in requests),
    }
