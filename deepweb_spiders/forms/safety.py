"""Links and buttons that must not be used, because they change something or end a session."""

from __future__ import annotations

import re
from urllib.parse import unquote_plus

from deepweb_spiders.forms.addresses import (
    CONTENT_FOLDERS,
    address_command,
    is_command,
    path_and_query,
)
from deepweb_spiders.forms.buttons import button_refusal
from deepweb_spiders.forms.lexicon import terms

__all__ = ["button_refusal", "link_refusal"]

_SHOWS_A_DOCUMENT = re.compile(
    r"view|show|detail|info\b|display|\.html?$|\b(?:book|record|item)s?/"
)
_REMARK = re.compile(r"(?<=\w) ?[(\[].*")  # as in "Log out (ann)"
_NAMING_PARAMETERS = frozenset(
    "id name title term word entry page q query search s highlight".split()
)


def link_refusal(url: str, text: str = "") -> str | None:
    """Why a link must not be followed, if it must not."""
    if command := address_command(url):
        return f"the address says {command!r}"
    if len(text) <= 40 and is_command(_REMARK.sub("", text)) and not _leads_to_content(url, text):
        return f"the link says {text!r}"
    return None


def _leads_to_content(url: str, text: str) -> bool:
    """Whether a link's text is the title of what it shows, such as an entry named "delete"."""
    path, query = path_and_query(url)
    pairs = [pair.partition("=") for pair in query.split("&") if pair]
    if any(
        name in _NAMING_PARAMETERS and terms(unquote_plus(v)) == terms(text) for name, _, v in pairs
    ):
        return True
    last = unquote_plus(path.rpartition("/")[2])
    if is_command(last):
        return terms(last) == terms(text)
    if any(name not in _NAMING_PARAMETERS for name, _, _ in pairs):
        return False
    return bool(_SHOWS_A_DOCUMENT.search(path)) or not CONTENT_FOLDERS.isdisjoint(path.split("/"))
