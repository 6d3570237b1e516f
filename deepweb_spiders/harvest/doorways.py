"""Answers that hold no records themselves, only a frame or a link that shows them."""

from __future__ import annotations

import re
from urllib.parse import parse_qsl, urlsplit

from deepweb_spiders.forms.safety import link_refusal
from deepweb_spiders.page.links import Link, links
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.text import visible_text

_SHOWS_THEM = re.compile(
    r"\W*(?:(?:click here to )?(?:display|view|show|see|list) (?:the |all |these |your )?"
    r"(?:[\d,]+ )?(?:search )?(?:records?|results?|hits|matches|titles)|"
    r"(?:treffer|ergebnisse) anzeigen|(?:voir|afficher) les (?:résultats|notices)|"
    r"ver resultados)\W*",
    re.I,
)
_NAMES_RESULTS = re.compile(r"result|hits|list", re.I)
_LONGEST_TEXT = 1500


def way_to_results(page: Page) -> str | None:
    if len(visible_text(page.root)) > _LONGEST_TEXT:
        return None
    here = urlsplit(page.url).netloc
    ways = (link for link in links(page) if urlsplit(link.url).netloc == here)
    return next((w.url for w in ways if _shows_results(page, w) and not link_refusal(w.url)), None)


def _shows_results(page: Page, link: Link) -> bool:
    if not link.is_frame:
        return _SHOWS_THEM.fullmatch(link.text) is not None
    here, there = urlsplit(page.url), urlsplit(link.url)
    asked, passed = (set(parse_qsl(url.query, keep_blank_values=True)) for url in (here, there))
    is_named_so = _NAMES_RESULTS.search(f"{there.path} {link.element.get('name', '')}")
    return bool(is_named_so or (asked and asked <= passed))
