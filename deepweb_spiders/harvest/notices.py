"""What a page without records has to say."""

from __future__ import annotations

import re
from collections.abc import Iterable

from deepweb_spiders.page.page import Page
from deepweb_spiders.page.text import visible_text, words

_TOO_BROAD = re.compile(
    r"too many (?!requests)|too (?:broad|general)|"
    r"more than [\d,.]+ (?:results|records|matches|hits)|"
    r"exceed\w* the (?:limit|maximum)|be more specific|(?:narrow|refine) (?:down )?your|"
    r"zu viele treffer|trop de r[ée]sultats|demasiados resultados|слишком много|"
    r"结果[过太]多|結果[過太]多|缩小.{0,4}范围|多すぎ",
    re.I,
)
_EXPIRED = re.compile(
    r"expired|timed? ?out|invalid (?:\w+ )?(?:token|session)|csrf|"
    r"abgelaufen|expir[ée]|过期|超时|失效",
    re.I,
)
_MOST_FALSE_ALARMS = 3


class EmptyPages:
    """Tells a source's true "no results" pages from refusals and from ended sessions."""

    def __init__(self) -> None:
        self._true: set[frozenset[str]] = set()
        self._advice: set[str] | None = None  # what even the no-result page says about narrowing

    def learn_no_results(self, page: Page) -> None:
        self._advice = set(_TOO_BROAD.findall(visible_text(page.root)))

    def is_refusal(self, page: Page) -> bool:
        return bool(set(_TOO_BROAD.findall(visible_text(page.root))) - (self._advice or set()))

    def learn_true(self, page: Page, typed: Iterable[str]) -> None:
        """Remember an empty page that came in a fresh session."""
        self._true.add(_wording(page, typed))

    def is_doubtful(self, page: Page, typed: Iterable[str]) -> bool:
        if _wording(page, typed) in self._true:
            return False
        # Where no two pages read the same, only their words can tell.
        varies = len(self._true) > _MOST_FALSE_ALARMS
        return not varies or _EXPIRED.search(visible_text(page.root)) is not None


def _wording(page: Page, typed: Iterable[str]) -> frozenset[str]:
    said = frozenset(word for word in words(visible_text(page.root)) if not word.isdigit())
    return said.difference(words(" ".join(typed)))
