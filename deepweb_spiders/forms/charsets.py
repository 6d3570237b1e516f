"""The character set in which a browser sends a form."""

from __future__ import annotations

from functools import lru_cache

from w3lib.encoding import resolve_encoding

from deepweb_spiders.page.page import Page

# Pages are decoded with the widest codec of a family; browsers encode with the narrower one.
_ENCODERS = {"big5hkscs": "cp950", "gb18030": "gbk"}
_WEB_NAMES = {"gb18030": "gb18030", "cp950": "Big5", "cp932": "Shift_JIS", "cp949": "EUC-KR"}


def submission_charset(page: Page, accepted: str) -> str:
    """The codec for the first known name in `accept-charset`, or else the page's own."""
    for label in accepted.replace(",", " ").split():
        if codec := _encoder(label, "18030" in label):
            return codec
    is_wide = page.encoding == "gb18030" and "gb18030" in page.html[:4096].lower()
    return _encoder(page.encoding, is_wide) or "utf-8"


def encoded(text: str, codec: str) -> bytes:
    """Text as a browser sends it, with a numeric reference for what the codec lacks."""
    if codec == "gbk" and "€" in text:  # the web's GBK has a euro sign, and Python's has none
        return b"\x80".join(encoded(part, codec) for part in text.split("€"))
    return text.encode(codec, "xmlcharrefreplace")


def web_name(codec: str) -> str:
    """What a browser calls a codec in the `_charset_` field."""
    if codec in _WEB_NAMES:
        return _WEB_NAMES[codec]
    if codec.startswith("cp"):
        return f"windows-{codec[2:]}"
    return codec.upper().replace("_", "-").replace("ISO8", "ISO-8").replace("ISO2", "ISO-2")


@lru_cache(maxsize=256)
def _encoder(label: str, is_wide: bool) -> str | None:
    codec = resolve_encoding(label) if label.isascii() and label.isprintable() else None
    if codec is None or is_wide:
        return codec
    if codec.startswith("utf"):
        return "utf-8"
    try:
        return _ENCODERS.get(codec, codec) if "a=1".encode(codec) == b"a=1" else None
    except (LookupError, UnicodeError):  # Python also has codecs that are no character sets
        return None
