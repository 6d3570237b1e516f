"""What an element's tag and class say about it."""

from __future__ import annotations

import re
from functools import lru_cache

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
# These have one role whatever their class, which more often tells a record's state.
OPENERS = HEADINGS | {"dt"}
SEPARATORS = frozenset({"br", "hr"})
# Deeper elements are read as plain text, which bounds the recursion.
DEEPEST = 250

# Classes that tell a state or a position, and so differ between elements of one kind.
_PASSING_CLASS = re.compile(
    r"(?:.*[-_])?(?:odd|even|alt|alternate|first|last|active|selected|current|clearfix)"
    r"|(?:is|has|ng|js)-.*|[-_]*",
    re.I,
)
_NUMBERED = re.compile(r"\d.*")


@lru_cache(maxsize=8192)
def class_names(classes: str) -> tuple[str, ...]:
    """The classes that name a kind of element, cut short where numbering begins."""
    return tuple(filter(None, map(_class_name, classes.split())))


@lru_cache(maxsize=8192)
def _class_name(written: str) -> str:
    name = _NUMBERED.sub("", written)
    return "" if _PASSING_CLASS.fullmatch(name) else name


@lru_cache(maxsize=8192)
def kind_of(tag: str, classes: str | None) -> str:
    """`tag.class`, which elements of one role share."""
    for written in classes.split() if classes else ():
        if name := _class_name(written):
            return f"{tag}.{name}"
    return tag


def tag_of(kind: str) -> str:
    return kind.partition(".")[0]
