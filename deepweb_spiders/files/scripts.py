"""BODED script files, and files of CLASS and MAP definitions."""

from __future__ import annotations

from pathlib import Path

from deepweb_spiders.files.xml import parse_xml, read_xml
from deepweb_spiders.scripts.model import Script
from deepweb_spiders.scripts.parse import parse_script


def load_script(path: Path, *models: Path, encoding: str | None = None) -> Script:
    definitions = [(read_xml(model, encoding, within="MODEL"), str(model)) for model in models]
    return parse_script(read_xml(path, encoding), str(path), definitions)


def script_from_text(text: str, source: str = "the script") -> Script:
    return parse_script(parse_xml(text, source), source)
