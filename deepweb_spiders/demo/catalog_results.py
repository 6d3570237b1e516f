"""The HTML of a catalogue's result lists, in each layout and with each kind of paging."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from urllib.parse import parse_qsl, urlencode

from deepweb_spiders.demo.catalog_design import Design, Query
from deepweb_spiders.demo.catalog_pages import hidden, shown
from deepweb_spiders.demo.items import Item

_COLUMNS = ("author", "subject", "year", "price")
_NUMBERS_AROUND = 3
_POSTBACK_SCRIPT = (
    "<script>function __doPostBack(target,argument){var form=document.getElementById('grid');"
    "form.__EVENTTARGET.value=target;form.__EVENTARGUMENT.value=argument;form.submit()}</script>"
)


def unpacked(parameters: Mapping[str, str]) -> dict[str, str]:
    """A request's parameters, with those that a view state or a cursor holds."""
    packed = parameters.get("__VIEWSTATE") or parameters.get("cursor") or ""
    try:
        state = dict(parse_qsl(bytes.fromhex(packed).decode()))
    except ValueError:
        state = {}
    if argument := parameters.get("__EVENTARGUMENT"):
        state["page"] = argument.removeprefix("Page$")
    return {**parameters, **state}


def _packed(state: Query) -> str:
    return urlencode(state).encode().hex()


class ResultLists:
    def __init__(self, design: Design) -> None:
        self._design = design
        self._records: dict[int, str] = {}

    def render(self, query: Query, found: Sequence[Item], parameters: Mapping[str, str]) -> str:
        design, say = self._design, self._design.say
        size = next((n for n in design.page_sizes if str(n) == parameters.get("per_page")), None)
        asked = parameters.get("page", "")[:9]
        number = max(int(asked), 1) if asked.isdecimal() else 1
        reachable, length = min(len(found), design.cap or len(found)), size or design.page_size
        start = (number - 1) * length
        items = found[start : min(start + length, reachable)]
        if not items:
            return f"<p>{say['nothing']}</p>"
        state: Query = () if design.session else query
        notice = say["range"].format(first=start + 1, last=start + len(items), total=len(found))
        if reachable < len(found):
            notice += f"<br>{say['capped'].format(cap=design.cap)}"
        sizes = (self._link((*state, ("per_page", str(n))), n) for n in design.page_sizes)
        offers = f"<p>{say['per_page']} {' '.join(sizes)}</p>" if design.page_sizes else ""
        state += (("per_page", str(size)),) if size else ()
        last = -(-reachable // length)
        pager = self._pager(state, number, last) if last > 1 else ""
        return f"<p>{notice}</p>" * design.shows_total + self._list(items) + pager + offers

    def _list(self, items: Sequence[Item]) -> str:
        records = "".join([self._records.get(item.id) or self._record(item) for item in items])
        if self._design.layout == "cards":
            return f'<div class="cards">{records}</div>'
        headers = "".join(f"<th>{self._design.say[key]}</th>" for key in ("title", *_COLUMNS))
        head = f"<thead><tr>{headers}</tr></thead>" if self._design.layout == "table" else ""
        return f'<table class="results">{head}<tbody>{records}</tbody></table>'

    def _record(self, item: Item) -> str:
        design, fields = self._design, shown(self._design, item)
        title = f'<a href="/book/{item.id}">{escape(item.title)}</a>'
        colon = "：" if design.language == "zh" else ": "
        labelled = [f"{design.say[key]}{colon}{fields[key]}" for key in _COLUMNS]
        if design.layout == "table":
            cells = "".join(f"<td>{fields[key]}</td>" for key in _COLUMNS)
            html = f'<tr class="line"><td>{title}</td>{cells}</tr>'
        elif design.layout == "cards":
            facts = "".join(f"<div>{fact}</div>" for fact in labelled)
            summary = f'<p class="summary">{fields["summary"]}</p>'
            html = f'<div class="card"><h3>{title}</h3>{facts}{summary}</div>'
        else:
            html = (
                f'<tr><td colspan="2"><b>{title}</b></td><td colspan="2" class="summary">'
                f'{fields["summary"]}</td></tr><tr class="line"><td>{"</td><td>".join(labelled)}'
                "</td></tr>"
            )
        self._records[item.id] = html
        return html

    def _pager(self, state: Query, number: int, last: int) -> str:
        say, paging = self._design.say, self._design.paging
        if paging == "cursor":
            cursor = ("cursor", _packed((("page", str(number + 1)),)))
            link = self._link((*state, cursor), say["more"]) if number < last else ""
            return f'<div class="pager">{link}</div>'
        near = range(max(1, number - _NUMBERS_AROUND), min(last, number + _NUMBERS_AROUND) + 1)
        moves = [
            (number - 1, say["previous"]),
            *((n, str(n)) for n in near),
            (number + 1, say["next"]),
        ]
        controls = " ".join(
            f"<b>{label}</b>" if n == number else self._move(state, n, label)
            for n, label in moves
            if 1 <= n <= last
        )
        if paging == "links":
            return f'<div class="pager">{controls}</div>'
        if paging == "buttons":
            return f'<form class="pager" action="/results">{hidden(state)}{controls}</form>'
        fields = {"__VIEWSTATE": _packed(state), "__EVENTTARGET": "", "__EVENTARGUMENT": ""}
        form = '<form class="pager" id="grid" action="/results" method="post">'
        return f"{form}{hidden(fields.items())}{controls}</form>{_POSTBACK_SCRIPT}"

    def _move(self, state: Query, number: int, label: str) -> str:
        if self._design.paging == "buttons":
            return f'<button name="page" value="{number}">{label}</button>'
        if self._design.paging == "postback":
            return f"<a href=\"javascript:__doPostBack('grid','Page${number}')\">{label}</a>"
        return self._link((*state, ("page", str(number))), label)

    def _link(self, state: Query, label: object) -> str:
        query = urlencode(state, encoding=self._design.charset, errors="xmlcharrefreplace")
        return f'<a href="/results?{escape(query)}">{label}</a>'
