"""The JSON that a page hands to its player."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from typing import Any

from deepweb_spiders.page.text import words
from deepweb_spiders.templates.embedded_json import listed, scalar_text
from deepweb_spiders.templates.reading import Reading

# Keys are compared in lower case, without `_` and `-`, and without a leading "video".
_KEYS = {
    "description": "description shortdescription desc descriptiontext synopsis summary",
    "uploadedTime": "uploaddate uploadedon uploadedat uploadtime uploaded publishdate publishedat "
    "publisheddate published publishtime pubdate datepublished registeredat postedat createdat "
    "createdtime createtime created releasedate",
    "uploadedBy": "author authorname uploader uploadername ownername ownerchannelname owner user "
    "username channelname channeltitle creator nickname channel",
    "category": "category categoryname categories genre genres tname",
    "hits": "viewcount viewscount views viewstotal totalviews viewedcount numviews playcount "
    "playscount plays hits view",
    "numOfComments": "commentcount commentscount numcomments totalcomments commentstotal comments "
    "comment replycount reply",
    "durationSeconds": "lengthseconds durationseconds durationsec seconds duration runtime length",
    "thumbnail": "thumbnailurl thumbnail poster posterurl cover pic",
    "tags": "tags keywords",
}
_MILLISECOND_KEYS = ("durationms", "durationmillis", "durationmilliseconds")
_TITLE_KEYS = ("title", "name", "videoTitle", "video_title")
_ID_KEYS = ("id", "videoId", "video_id", "vid")
_COUNTER_GROUPS = ("stats", "stat", "statistics", "count", "counts", "counters", "metrics")
_NAME_KEYS = "displayname name nickname screenname title label username simpletext text".split()
_AMOUNT_KEYS = ("total", "count", "raw", "value", "seconds", "url")
_COUNTS = ("hits", "numOfComments")


def player_facts(reading: Reading, title: str) -> Iterator[tuple[str, str]]:
    """Facts from the objects that bear the page's title, or an id that is in its address."""
    ids = {
        part for part in re.findall(r"[\w-]+", reading.page.url) if re.search(r"\d|.[A-Z]", part)
    }
    title_words = words(title)
    own = [_keyed(item) for item in reading.json_objects if _is_own(item, title_words, ids)]
    for field, keys in _KEYS.items():
        for key in keys.split():
            for item in own:
                texts = [_text(value, field) for value in listed(item.get(key))]
                if field == "tags":
                    yield field, ",".join(texts)
                elif field not in _COUNTS or not isinstance(item.get(key), list):
                    yield from ((field, text) for text in texts if _is_plausible(field, text))
    for item in own:
        for key in _MILLISECOND_KEYS:
            if (text := scalar_text(item.get(key))).isdecimal():
                yield "durationSeconds", text[:-3]


def _is_own(item: dict[str, Any], title_words: list[str], ids: set[str]) -> bool:
    for key in _TITLE_KEYS:
        name = item.get(key)
        name = name.get("simpleText") if isinstance(name, dict) else name
        if isinstance(name, str) and title_words and words(html.unescape(name)) == title_words:
            return True
    return any(
        key in item and len(own := scalar_text(item[key])) > 4 and own in ids for key in _ID_KEYS
    )


def _keyed(item: dict[str, Any]) -> dict[str, Any]:
    keyed = {re.sub(r"^video(?=.)|[_-]", "", key.lower()): value for key, value in item.items()}
    for group in _COUNTER_GROUPS:
        if isinstance(counters := keyed.get(group), dict):
            keyed |= {re.sub("[_-]", "", key.lower()): value for key, value in counters.items()}
    return keyed


def _text(value: Any, field: str) -> str:
    if isinstance(value, dict):
        inner = _keyed(value)
        named = field in ("uploadedBy", "category", "tags", "description")
        keys = _NAME_KEYS if named else _AMOUNT_KEYS
        value = next((inner[key] for key in keys if inner.get(key) is not None), None)
    return "" if isinstance(value, bool) else scalar_text(value)


def _is_plausible(field: str, text: str) -> bool:
    """Players often give an id where a name is wanted, and other files than pictures."""
    if field in ("uploadedBy", "category"):
        return not text.isdecimal()
    return "/" in text if field == "thumbnail" else True
