"""The pattern that a few addresses share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from deepweb_spiders.templates.spellings import literal


def address_pattern(urls: Sequence[str]) -> str:
    parts = [urlsplit(url) for url in urls]
    hosts = sorted({literal(part.netloc.removeprefix("www.")) for part in parts})
    host = hosts[0] if len(hosts) == 1 else f"(?:{'|'.join(hosts)})"
    optional_www = "" if re.match(r"[\d\[]|localhost", hosts[0]) else r"(?:www\.)?"
    names = [re.findall(r"(?:^|&)([^=&]+)=", part.query) for part in parts]
    shared = [name for name in names[0] if all(name in others for others in names)]
    paths = [part.path or "/" for part in parts]
    if shared and len(set(paths)) == 1:
        return rf"https?://{optional_www}{host}{literal(paths[0])}\?(?:.*&)?{literal(shared[0])}=.+"
    query = r"(?:\?.*)?" if any(part.query for part in parts) else ""
    return f"https?://{optional_www}{host}{_path_pattern(paths)}{query}"


def _path_pattern(paths: list[str]) -> str:
    split = [path.strip("/").split("/") for path in paths]
    columns = [list(column) for column in zip(*split, strict=False)]
    if len({len(segments) for segments in split}) > 1:
        first = columns[0]
        return f"/{literal(first[0])}/[^?]+" if len(set(first)) == 1 else "/[^?]+"
    # One address shows no variation, so its last part is taken to name the page.
    varying = [n for n, column in enumerate(columns) if len(set(column)) > 1] or [len(columns) - 1]
    segments = [
        _segment_pattern(column, n in varying, leading=n == 0) for n, column in enumerate(columns)
    ]
    return "/" + "/".join(segments) + ("/?" if any(path.endswith("/") for path in paths) else "")


def _segment_pattern(column: list[str], varies: bool, leading: bool) -> str:
    if all(map(str.isdecimal, column)):
        return r"\d+"
    if not varies and (leading or re.fullmatch(r"[a-z_.]+", column[0])):
        return literal(column[0])
    extensions = {re.sub(r"^.*?(\.[a-z]{2,5})?$", r"\1", segment) for segment in column}
    return "[^/?]+" + (literal(extensions.pop()) if len(extensions) == 1 else "")
