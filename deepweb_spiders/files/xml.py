"""A user's XML file, as a tree whose elements know their lines."""

from __future__ import annotations

import re
from pathlib import Path

from lxml import etree

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.text import read_text
from deepweb_spiders.page.page import Element

_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*\?>")
_DECLARED_ENCODING = re.compile(rb"""<\?xml\s[^>]*encoding\s*=\s*["'](?!utf)([\w.-]+)""", re.I)
_COMMENT_OR_ENTITY = re.compile(r"<!--.*?(?:-->|\Z)|(<!ENTITY)", re.S)
_HINTS = {
    "ERR_ENTITYREF_SEMICOL_MISSING": "write & as &amp;",
    "ERR_LT_IN_ATTRIBUTE": "write < as &lt;",
}


def read_xml(path: Path, encoding: str | None = None, within: str = "") -> Element:
    return parse_xml(read_text(path, encoding or _declared_encoding(path)), str(path), within)


def parse_xml(text: str, source: str, within: str = "") -> Element:
    """The root element, without comments. `source` names the text in errors.

    `within` is the tag of a root to put around the text, which may then hold several elements.
    """
    for found in _COMMENT_OR_ENTITY.finditer(text):
        if found[1]:
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(f"{source}, line {line}: entity declarations are not allowed")
    # The text is decoded already, so its declaration goes and only its lines stay.
    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text)
    text = f"<{within}>{text}</{within}>" if within else text
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(text, parser)
    except ValueError:
        raise InputError(f"{source}, line 1: broken XML: a bad <?xml ...?> declaration") from None
    except etree.XMLSyntaxError:
        first = next(iter(parser.error_log))
        hint = f" ({_HINTS[first.type_name]})" if first.type_name in _HINTS else ""
        cause = " ".join(first.message.split())
        raise InputError(f"{source}, line {first.line}: broken XML: {cause}{hint}") from None


def _declared_encoding(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            declared = _DECLARED_ENCODING.match(file.read(200).lstrip())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return declared[1].decode() if declared else None
