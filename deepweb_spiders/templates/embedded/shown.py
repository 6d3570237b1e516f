"""What a video page shows: values beside their usual words, or in elements named for them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deepweb_spiders.page.page import Element
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.templates.reading import Reading
from deepweb_spiders.templates.spellings import COUNT, DATE, DURATION

# Each field's value, the words that come after it, and the labels that come before it.
_WORDING = {
    "hits": (
        COUNT,
        "views?|plays|vues|aufrufe|visualizaciones|visualizações|visualizzazioni|"
        "reproducciones|weergaven|просмотр(?:а|ов)?|次播放|次观看|次觀看|播放|回視聴|回再生",
        "(?:total )?views|view count|plays|hits|vues|aufrufe|просмотр(?:ы|ов)|조회수|"
        "再生(?:回?数)?|总?(?:播放|观看|点击|浏览|觀看)(?:次?数|量|次數)?|人气",
    ),
    "numOfComments": (
        COUNT,
        "comments?|responses?|commentaires?|kommentare?|comentarios?|"
        "комментари(?:й|я|ев)|条评论|件のコメント",
        "(?:all )?comments|commentaires|kommentare|comentarios|комментарии|"
        "评论数?|評論|コメント数?|댓글",
    ),
    "uploadedTime": (
        DATE,
        "上传|发布|投稿",
        "(?:date )?(?:uploaded|published|posted|added|released|aired|premiered)(?: on)?|"
        "(?:upload|release|air|publication) date|(?:发布|上传|添加)(?:于|时间|日期)?|投稿日時?",
    ),
    "durationSeconds": (
        DURATION,
        None,
        "duration|length|run(?:ning)? ?time|durée|dauer|时长|片长|再生時間",
    ),
}
_NAME_LABELS = {
    "uploadedBy": r"(?:uploaded|posted|added|submitted) by:?|(?:uploader|author|from|by):|"
    r"by(?=\|)|"
    r"(?:上传者|上传人|发布者|播客|作者|UP主|投稿者)[:：]",
    "category": r"categor(?:y|ies):?|(?:genre|catégorie|kategorie|categoría) ?:|"
    r"(?:分类|类别|频道|カテゴリ|ジャンル)[:：]",
    "originatedAt": r"(?:source|original|reposted from):|(?:来源|转载源|转载自|转自|出处)[:：]",
}
_NAMED_ELEMENTS = {
    "uploadedBy": r"uploader|author|byline|(?:owner|channel).?name|video.?owner",
    "category": r"(?:^|video.?|entry.?|post.?)(?:category|genre)$",
    "hits": r"(?:^|[_ -])(?:views?.?(?:count|value|num)|play.?count|views$|hits$)",
    "numOfComments": r"comments?.?(?:count|num|total)|num.?comments",
    "uploadedTime": r"upload|publish|posted|date",
    "durationSeconds": r"(?:^|[_ -])(?:duration|runtime)",
    "description": r"^(?:video.?)?(?:description|desc|synopsis|summary)$",
}
# Parts of a page that speak of other videos or of other people.
_ELSEWHERE = re.compile(
    r"related|recommend|suggest|playlist|up.?next|popular|similar|more.?videos|carousel|"
    r"comments?.?(?:list|item|body|author|meta|form)|^comment$|"
    r"(?:^|[ _-])(?:nav|menu|footer)(?:$|[ _-])",
    re.I,
)
_CATEGORY_LINK = re.compile(r"/(?:categor(?:y|ies)|genres?)/[\w%-]", re.I)
_LONGEST_NAME = 60


def shown_facts(reading: Reading) -> Iterator[tuple[str, str]]:
    own = _OwnParts()
    texts = [node.text for node in reading.text_nodes if own.holds(node.parent)]
    # A bar marks the end of each text.
    lines = "|" + "|".join(text if len(text) < 80 else "…" for text in texts) + "|"
    yield from _marked_up(reading, own)
    for field, pattern in _worded_patterns():
        yield from _sole(field, re.findall(pattern, lines, re.I))
    yield from _named(reading, own)


def _worded_patterns() -> Iterator[tuple[str, str]]:
    for field, (value, after, before) in _WORDING.items():
        opening = r"(?<![^\W\d] )(?<![^\W\d])"
        joint = r"(?: ?[:：(（] ?\|?| ?\|[:：(（]?\|? ?| )"
        if field in ("hits", "numOfComments"):
            # In "12 comments 30 views" a word follows its count, and labels nothing.
            opening += r"(?:(?<!\d )(?<!\d\|)|(?=[^|:：]+[:：]))"
        ending = "" if field == "uploadedTime" else r"(?![\d:]| [a-z]{3})"
        yield field, rf"{opening}(?:{before}){joint}((?>{value})){ending}"
        if after:
            yield field, rf"(?<![\w,.:+])({value})\|? ?(?:{after})(?![\w:：])"
    for field, label in _NAME_LABELS.items():
        yield field, rf"\|(?:{label})[| ]*([^|:：]{{1,{_LONGEST_NAME}}})\|"


def _sole(field: str, texts: list[str]) -> Iterator[tuple[str, str]]:
    """The first text, unless there are so many that they belong to a list of other videos."""
    if 0 < len(set(texts)) <= 2:
        yield field, texts[0]


def _marked_up(reading: Reading, own: _OwnParts) -> Iterator[tuple[str, str]]:
    for link in reading.page.root.xpath("//a[@rel]"):
        relations = link.get("rel").lower().split()
        if own.holds(link):
            if "author" in relations:
                yield "uploadedBy", visible_text(link)
            elif "category" in relations:
                yield "category", visible_text(link)


def _named(reading: Reading, own: _OwnParts) -> Iterator[tuple[str, str]]:
    root = reading.page.root
    named = [(e, names) for e in root.iter() if (names := _names(e)) and len(names) < 200]
    for field, pattern in _NAMED_ELEMENTS.items():
        search = re.compile(pattern, re.I).search
        elements = [element for element, names in named if search(names) and own.holds(element)]
        texts = [_value_in(element, field) for element in elements[:20]]
        yield from _sole(field, [text for text in texts if text])
        if field == "uploadedBy" and elements and _is_beside_heading(elements[0]):
            yield field, texts[0]
    filed = (a for a in root.iter("a") if _CATEGORY_LINK.search(a.get("href", "")) and own.holds(a))
    yield from _sole("category", [_value_in(link, "category") for link in filed])
    times = (time for time in root.iter("time") if own.holds(time))
    yield from _sole(
        "uploadedTime", [t.get("datetime") or _value_in(t, "uploadedTime") for t in times]
    )


def _is_beside_heading(element: Element) -> bool:
    """Whether an element shares with the main heading a block that has no other such heading."""
    heading = next(element.getroottree().iter("h1"), None)
    block = next((a for a in element.iterancestors() if a.find(".//h1") is not None), None)
    return block is not None and block.tag != "body" and list(block.iter("h1")) == [heading]


def _value_in(element: Element, field: str) -> str:
    text = visible_text(element)
    if field == "description":
        return text
    if field in _WORDING:
        values = re.findall(_WORDING[field][0], text) if len(text) < 2 * _LONGEST_NAME else []
        return str(values[0]) if len(values) == 1 else ""
    name = next(filter(None, map(visible_text, element.iter("a", "h2", "h3", "h4"))), text)
    return re.sub(r"(?i)^(?:by|from):? ", "", name) if len(name) <= _LONGEST_NAME else ""


def _names(element: Element) -> str:
    return f"{element.get('id', '')} {element.get('class', '')}".strip()


class _OwnParts:
    """Tells the parts of a page that are about its own video."""

    def __init__(self) -> None:
        self._known: dict[Element | None, bool] = {None: True}

    def holds(self, element: Element) -> bool:
        unknown = []
        outer: Element | None = element
        while outer is not None and outer not in self._known:
            unknown.append(outer)
            outer = outer.getparent()
        own = self._known[outer]
        for inner in reversed(unknown):
            own = self._known[inner] = own and not _is_elsewhere(inner)
        return own


def _is_elsewhere(element: Element) -> bool:
    if element.tag in ("nav", "select", "template", "head", "button"):
        return True
    named = element.tag not in ("html", "body") and _ELSEWHERE.search(_names(element))
    return bool(named) and element.find(".//h1") is None
