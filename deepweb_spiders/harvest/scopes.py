"""Lists that say which field a box searches, as in "Search in: Title, Author, All fields"."""

from __future__ import annotations

from collections.abc import Sequence

from deepweb_spiders.forms.lexicon import Lexicon
from deepweb_spiders.forms.model import Option

_EVERY_FIELD = Lexicon("""
    all any anywhere everything everywhere keyword keywords full_text free_text alle freitext
    stichwort tous tout todos cualquier tutti все везде 全部 所有 任意 全文 不限 关键词 關鍵 すべて
    キーワード 전체
""")
_FIELD = Lexicon("""
    title titles author authors creator subject subjects publisher isbn issn call_number series
    abstract description titel verfasser autor schlagwort verlag titre auteur sujet éditeur título
    materia titolo autore soggetto заглавие название автор 题名 題名 书名 書名 标题 標題 作者 著者
    责任者 主题 主題 出版 タイトル 제목 저자
""")
_MOST_FIELDS = 30


def names_fields(options: Sequence[Option]) -> bool:
    fields = sum(_FIELD.found_in(option.label) for option in options[:_MOST_FIELDS])
    return fields >= 2 and 3 * fields >= len(options)


def widest_field(options: Sequence[Option]) -> Option | None:
    """The option that searches the whole record, unlike "Title keyword"."""
    wide = (o for o in options if _EVERY_FIELD.found_in(o.label) and not _FIELD.found_in(o.label))
    return next(wide, None)
