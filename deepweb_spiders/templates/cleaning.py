"""From what a rule matched to the text that a visitor would copy."""

from __future__ import annotations

import html
import json
import re
from contextlib import suppress

from deepweb_spiders.page.page import Page
from deepweb_spiders.page.text import visible_text

_MARKUP = re.compile(r"<[/!a-zA-Z]")
_LOOSE_SEPARATOR = re.compile(r"^[:：|](?: |$)|^：| \|$")


def tidy(text: str) -> str:
    """Collapse white space, and drop the separator that a label or a neighbour left behind."""
    return _LOOSE_SEPARATOR.sub("", " ".join(text.split()))


def text_of_markup(source: str) -> str:
    if _MARKUP.search(source):
        return tidy(visible_text(Page("", f"<div>{source}").root))
    return tidy(html.unescape(source))


def without_escapes(literal: str) -> str:
    """The text that the inside of a JavaScript string stands for."""
    with suppress(ValueError):
        return encodable(json.loads('"' + literal.replace("\\'", "'") + '"', strict=False))
    return literal


def encodable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no store or terminal takes."""
    return text.encode("utf-8", "ignore").decode()
