"""The examples in the README and the docs, run as a reader would run them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from deepweb_spiders.demo.hosting import hosted_demo

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^<!-- (?:run|file: (\S+)) -->\n```(\w*)\n(.*?)^```", re.M | re.S)
INTERPRETERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def pages(wanted=""):
    found = [page for page in PAGES if wanted in page.read_text("utf-8")]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pages("<!-- run -->")
def test_examples_run(page):
    text = page.read_text("utf-8")
    examples = EXAMPLE.findall(text)
    assert len(examples) == len(re.findall("<!-- (?:run|file:)", text))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with hosted_demo() as demo:
        environment = {**os.environ, **demo.variables, "DOWNLOAD_DELAY": "0", "PATH": path}
        for name, language, code in examples:
            if name:
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_text(code, "utf-8")
                continue
            command = [*INTERPRETERS[language], code]
            done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
            assert done.returncode == 0, f"{code}\n{done.stderr}"
        assert not any(catalog.writes for catalog, _ in demo.catalogs)


@pages()
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
