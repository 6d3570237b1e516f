"""The HTML of a catalogue's frame, forms and detail pages."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

from deepweb_spiders.demo.catalog_design import Design, Query, Question
from deepweb_spiders.demo.catalog_search import CONTROLS
from deepweb_spiders.demo.items import Item

_STYLE = """
body{margin:0;font:16px/1.5 system-ui,sans-serif;color:#222;background:#faf8f4}
header{background:var(--tint);padding:1rem 2rem;display:flex;gap:2rem;align-items:baseline}
header a,header strong{color:#fff;margin-right:1rem}header strong{font-size:1.4rem}
main,footer{max-width:60rem;margin:1.5rem auto;padding:0 2rem}footer{color:#666}a{color:var(--tint)}
table{border-collapse:collapse;width:100%}td,th{padding:.4rem;text-align:left}
th,tr.line td{border-bottom:1px solid #ddd}input,select,button,textarea{font:inherit;padding:.2rem}
form p{display:inline-block;margin:.3rem 1rem .3rem 0}iframe{border:0;width:100%;height:12rem}
.cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(16rem,1fr));gap:1rem}
.card{background:#fff;border-radius:6px;padding:0 1rem;box-shadow:0 1px 3px #0003}
.pager{margin:1rem 0}.pager>*{margin-right:.6rem}dt{font-weight:600}
"""


def document(design: Design, heading: str, body: str) -> str:
    return (
        f'<!doctype html><html lang="{design.language}"><head><meta charset="{design.charset}">'
        f"<title>{heading} - {escape(design.name)}</title>"
        f"<style>:root{{--tint:{design.colour}}}{_STYLE}</style></head><body>{body}</body></html>"
    )


def framed(design: Design, heading: str, content: str) -> str:
    """A page with the site's header and footer."""
    say = design.say
    return document(
        design,
        heading,
        f'<header><strong>{escape(design.name)}</strong><nav><a href="/">{say["home"]}</a> '
        f'<a href="/contact">{say["contact"]}</a> <a href="/login">{say["login"]}</a> '
        f'<a href="/logout">{say["logout"]}</a></nav></header>'
        f"<main><h1>{heading}</h1>{content}</main><footer>{say['footer']}</footer>",
    )


def welcome(design: Design) -> str:
    say = design.say
    subjects = escape(("、" if design.language == "zh" else ", ").join(design.subjects))
    featured = "".join(
        f"<p>{say['featured']} <em>{escape(item.title)}</em>. {escape(item.summary)}</p>"
        for item in design.items[:1]
    )
    return f"<p>{say['welcome'].format(subjects=subjects)}</p>{featured}"


def hidden(fields: Iterable[tuple[str, object]]) -> str:
    return "".join(f'<input type="hidden" name="{n}" value="{escape(str(v))}">' for n, v in fields)


def search_form(design: Design, query: Query = (), token: str = "") -> str:
    questions = "".join(_question(design, question, dict(query)) for question in design.asks)
    return (
        f'<form action="/results" method="{"post" if design.session else "get"}" target="_top">'
        f"{hidden([('csrf_token', token)] if token else [])}{questions}"
        f'<p><button type="submit">{design.say["search"]}</button></p></form>'
    )


def _question(design: Design, question: Question, filled: dict[str, str]) -> str:
    names, say = CONTROLS[question], design.say
    if question in ("subject", "price"):
        choices = {s: s for s in map(escape, design.subjects)}
        if question == "price":
            choices = {value: _band(design, *ends) for value, ends in design.bands.items()}
        options = "".join(
            f'<option value="{value}"{" selected" * (value == filled.get(question))}>'
            f"{label}</option>"
            for value, label in {"": say["any"], **choices}.items()
        )
        controls = f'<select id="{question}" name="{question}">{options}</select>'
    else:
        controls = f" {say['to']} ".join(
            f'<input type="text" id="{name}" name="{name}" size="{24 if len(names) == 1 else 6}" '
            f'value="{escape(filled.get(name, ""))}">'
            for name in names
        )
    return (
        f'<p><label for="{names[0]}">{say[question.removesuffix("_range")]}</label> {controls}</p>'
    )


def _band(design: Design, low: float, high: float) -> str:
    wording = "under" if not low else "over" if high == float("inf") else "between"
    return design.say[wording].format(low=low, high=high)


def login_form(design: Design) -> str:
    say = design.say
    return (
        '<form action="/login" method="post">'
        f'<p><label>{say["user"]} <input name="user"></label></p>'
        f'<p><label>{say["password"]} <input type="password" name="password"></label></p>'
        f"<p><button>{say['login']}</button></p></form>"
    )


def contact_form(design: Design) -> str:
    say = design.say
    return (
        '<form action="/contact" method="post">'
        f'<p><label>{say["email"]} <input type="email" name="email"></label></p>'
        f'<p><label>{say["message"]} <textarea name="message"></textarea></label></p>'
        f"<p><button>{say['send']}</button></p></form>"
    )


def shown(design: Design, item: Item) -> dict[str, str]:
    """An item's fields but its title, as HTML."""
    return {
        "author": escape(item.author),
        "subject": escape(item.subject),
        "year": str(item.year),
        "price": design.say["money"].format(item.price),
        "summary": escape(item.summary),
    }


def detail(design: Design, item: Item) -> str:
    fields = {**shown(design, item), "shelf": f"B-{item.id:05}"}
    pairs = "".join(f"<dt>{design.say[key]}</dt><dd>{text}</dd>" for key, text in fields.items())
    return framed(design, escape(item.title), f"<dl>{pairs}</dl>")
