"""XPath as scripts spell it, turned into the standard XPath that fits a parsed page."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lxml import etree

from deepweb_spiders.errors import InputError

_TOKEN = re.compile(r"""\s*("[^"]*"|'[^']*'|\d+(?:\.\d*)?|[^\W\d][\w.-]*|::|\S)""")
_FUNCTIONS = frozenset(
    """last position count id local-name namespace-uri name string concat starts-with contains
    substring-before substring-after substring string-length normalize-space translate boolean not
    true false lang number sum floor ceiling round node text comment
    processing-instruction""".split()
)
_OPERATORS = ("and", "or", "div", "mod")
_LONGEST = 2000
_TRIAL_PAGE = etree.HTML("<p>text</p>")


def compile_xpath(written: str, first_position: int = 1) -> etree.XPath:
    """Names count in either case, as in HTML. Positions count from `first_position`."""
    if len(written) > _LONGEST:
        raise InputError(f"bad XPath: it is longer than {_LONGEST:,} characters")
    tokens = list(_TOKEN.finditer(written))
    words = [token[1] for token in tokens]
    changed = [_spelled(words, index, first_position) for index in range(len(words))]
    spaced = [
        token[0].removesuffix(token[1]) + word for token, word in zip(tokens, changed, strict=True)
    ]
    try:
        xpath = etree.XPath("".join(spaced), regexp=False)
        xpath(_TRIAL_PAGE)
        # A fault within a predicate would show only on a page with a node to test.
        for start, end in _inner_expressions(changed):
            _TRIAL_PAGE.xpath(f"/*[{''.join(spaced[start:end])}]")
    except (etree.XPathError, ValueError) as error:
        raise InputError(f"bad XPath {written!r}: {str(error).lower()}") from None
    return xpath


def gives_nodes(xpath: etree.XPath) -> bool:
    return isinstance(xpath(_TRIAL_PAGE), list)


def _inner_expressions(words: list[str]) -> Iterator[tuple[int, int]]:
    """Where each predicate and each function call starts and ends."""
    opened: list[int] = []
    for index, word in enumerate(words):
        if word in ("[", "("):
            opened.append(index)
        elif word == "]":
            yield opened.pop() + 1, index
        elif word == ")" and (start := opened.pop()) and words[start - 1] in _FUNCTIONS:
            yield start - 1, index + 1


def _spelled(words: list[str], index: int, first_position: int) -> str:
    word = words[index]
    before, after = words[index - 1] if index else "", "".join(words[index + 1 : index + 2])
    if word in ("$", ":"):
        raise InputError("bad XPath: variables and namespace prefixes cannot be used")
    if word.isdecimal():
        is_position = (before, after) == ("[", "]")
        if first_position == 0:
            return str(int(word) + 1) if is_position or _meets_position(words, index) else word
        if is_position and int(word) == 0:
            raise InputError(
                "[0] selects nothing, because XPath counts positions from 1; "
                'to count from 0 as the BODE paper does, put positions-from="0" on BODED'
            )
        return word
    if not (word[0].isalpha() or word[0] == "_"):
        return word
    if after == "(" and word.lower() not in (*_FUNCTIONS, *_OPERATORS):
        raise InputError(f"bad XPath: there is no function {word}() in XPath 1.0")
    if word == "position" and first_position == 0 and words[index + 3 : index + 4] == ["mod"]:
        raise InputError('position() mod cannot be used with positions-from="0"')
    return word.lower()


def _meets_position(words: list[str], index: int) -> bool:
    """Whether a number is compared with position()."""
    before, after = "".join(words[max(index - 5, 0) : index]), "".join(words[index + 1 : index + 6])
    return bool(re.search(r"position\(\)[<>!=]+$", before) or re.match(r"[<>!=]+position\(", after))
