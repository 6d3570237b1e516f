# ruff: noqa: E501
import json
from html import escape
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepweb_spiders.demo.video import VideoSite
from deepweb_spiders.demo.video_pages import first_design, second_design
from deepweb_spiders.errors import InputError
from deepweb_spiders.files.templates import template_from_text, template_text
from deepweb_spiders.page.page import Page
from deepweb_spiders.templates import timed
from deepweb_spiders.templates.learn.addresses import address_pattern
from deepweb_spiders.templates.learn.template import NotFound, learn_template
from deepweb_spiders.templates.learn.wanted import Example
from deepweb_spiders.templates.metadata import page_metadata
from tests.support.commands import deepweb, json_lines


def page(html, number=0):
    return Page(f"https://shop.example/item/{number}", html)


def learned(layout, shown, copied, name="f"):
    pairs = enumerate(zip(shown, copied, strict=True))
    examples = [Example(page(layout.replace("@", s), n), {name: c}) for n, (s, c) in pairs]
    return template_from_text(template_text(learn_template(examples).template))


@pytest.mark.parametrize(
    ("name", "layout", "shown", "copied", "unseen", "value"),
    [
        ("hits", "<p>点击：@ 评论：2</p>", ["3.5万", "12", "980"], ["3.5万", "12", "980"], "1.2亿", 120000000),
        ("hits", "<b>7</b><i>@</i>", ["35000", "1,200", "9"], ["3.5万", "1200", "9"], "44", 44),
        ("hits", "<script>v = {\"n\": {\"seen\": @}}</script>", ["10", "20"], ["10", "20"], "7", 7),
        ("uploadedTime", "<p>On @ by me</p>", ["May 2, 2020", "June 9, 2021"], ["2020-05-02", "9 June 2021"], "July 4, 1999", "1999-07-04"),
        ("uploadedTime", "<p>@</p>", ["02/05/2020", "09/06/2021"], ["2020-05-02", "2021-06-09"], "04/07/1999", "1999-07-04"),
        ("uploadedTime", "<p>@</p>", ["23/04/2020", "01/02/2019"], ["23/04/2020", "01/02/2019"], "07/08/2022", "2022-08-07"),
        ("uploadedTime", "<p>@</p>", ["23/04/2020", "15/06/2021"], ["2020-04-23", "2021-06-15"], "07/08/2022", "2022-08-07"),
        ("uploadedBy", '<script>var z = "y", author = "@";</script>', ["Ann", r"\u718a"], ["Ann", "熊"], r"Zo\u00eb", "Zoë"),
        ("hits", "<script>setup(12); viewCount = @; go()</script>", ["1234", "91"], ["1,234", "91"], "777", 777),
        ("thumbnail", '<p style="background: url(@)">', ["/1.jpg", "/2.jpg"], ["/1.jpg", "/2.jpg"], "/3.jpg", "https://shop.example/3.jpg"),
        ("description", "<div id=d>@</div>", ["<p>A</p><ul><li>b</li></ul>", "<h3>C</h3><div>d</div>"], ["A\nb", "c d"], "<div>E</div><p>f</p>", "E f"),
        ("tags", "<p id=t>@</p>", ["<a>ab</a> <a>cd</a>", "<a>ef</a>"], ["ab, cd", "ef"], "<a>x</a> <a>y</a>", ["x", "y"]),
        ("issued", "<p>@</p>", ["May 2, 2020", "June 9, 2021"], ["2020-05-02", "2021-06-09"], "July 4, 1999", "1999-07-04"),
        ("durationSeconds", "<p>Runs @</p>", ["1:15", "10:00"], ["75", "10:00"], "1:00:01", 3601),
        ("f", "<h2>@</h2>", ["A &amp;\n B", "It’s&nbsp;C"], ["A &amp; B", "it's  c"], "D <b>E</b>", "D E"),
        ("f", "<title>@ - Shop</title>", ["Red hat", "Blue cap"], ["Red hat", "Blue cap"], "A - B", "A - B"),
        ("f", "<p>@</p>", ["a <b>b</b><br>c", "d <a>e</a>"], ["a b c", "d e"], "f", "f"),
        ("f", "<p class=by>@</p>", ["<a>Ann</a>", "<a>Bo</a>"], ["Ann", "Bo"], "<a>C</a>, <a>D</a>", ["C", "D"]),
        ("f", "<p>Sizes: @</p>", ["S, M", "L", "M, XL"], [["S", "M"], "L", ["M", "XL"]], "XS, S, L", ["XS", "S", "L"]),
        ("thumbnail", "<img src=/logo.png><img id=s src=@>", ["/1.jpg", "/2.jpg"], ["https://shop.example/1.jpg", "/2.jpg"], "/3.jpg", "https://shop.example/3.jpg"),
    ],
)  # fmt: skip
def test_values_as_a_person_copies_them(name, layout, shown, copied, unseen, value):
    template = learned(layout, shown, copied, name)
    assert page_metadata(page(layout.replace("@", unseen)), template)[name] == value


def test_a_label_beats_a_position():
    def rows(*pairs):
        return "".join(f"<tr><td>{label}</td><td>{value}</td></tr>" for label, value in pairs)

    shown = [rows(("Maker", maker), ("Colour", "red")) for maker in ("Acme", "Bolt", "Cog")]
    template = learned("<table>@</table>", shown, ["Acme", "Bolt", "Cog"])
    moved, absent = rows(("Size", "9"), ("Maker", "Dyn")), rows(("Size", "9"))
    assert page_metadata(page(f"<table>{moved}</table>"), template) == {"f": "Dyn"}
    assert page_metadata(page(f"<table>{absent}</table>"), template) == {}


def test_fallbacks_find_nothing_where_a_field_is_absent():
    layout = (
        "<div id=w><h1>T</h1><p><b>Category:</b> Food</p>@<p><b>Rights:</b> 3:00 open</p></div>"
    )
    shown = [f"<p><b>Source:</b> {source}</p>" for source in ("Radio", "Cinema", "Paper")]
    template = learned(layout, shown, ["Radio", "Cinema", "Paper"])
    assert page_metadata(page(layout.replace("@", "")), template) == {}


def test_the_words_beside_a_count_are_its_anchor():
    template = learned("<h1>T</h1><p>播放：@</p>", ["3.5万", "12"], ["35000", "12"], "hits")
    assert page_metadata(page("<h1>T</h1><p>评论：4</p><p>播放：9</p>"), template)["hits"] == 9


def test_two_layouts_become_alternatives():
    shown = ["<b class=now>$1</b>", "<s>$9</s><i class=sale>$2</i>", "<p>Sold out</p>"]
    template = learned("@", shown, ["$1", "$2", None])
    found = [page_metadata(page(html.replace("$", "$7")), template).get("f") for html in shown]
    assert found == ["$71", "$72", None]


def test_a_value_that_is_not_on_its_page_is_named():
    examples = [Example(page(f"<h1>{t}</h1>"), {"f": c}) for t, c in ("aa", "bx", "cc")]
    assert learn_template(examples).not_found == [NotFound(1, "f", "x")]
    with pytest.raises(InputError, match="f 'x' was not found on https://shop"):
        learn_template(examples[1:2])


def test_with_no_values_embedded_metadata_teaches():
    html = '<meta property="og:title" content="{0}"><h1>{0}</h1><p>{1} views</p>'
    examples = [Example(page(html.format(*pair)), {}) for pair in [("A b", 10), ("C d", 20)]]
    (kind,) = learn_template(examples).template.pages
    assert (kind.collection, set(kind.fields)) == ("videos", {"title", "hits"})


@pytest.mark.parametrize(
    ("urls", "fitting", "other"),
    [
        (["/watch/a1", "/watch/b2"], "/watch/zz", "/user/a1"),
        (["/watch?v=a", "/watch?v=b&t=1"], "/watch?list=1&v=c", "/watch"),
        (["/2020/a.html", "/2020/b.html"], "/2021/c.html", "/2021/c"),
        (["/v/7"], "/v/8", "/v/new"),
    ],
)
def test_address_patterns(urls, fitting, other):
    pattern = address_pattern([f"https://www.a.example{url}" for url in urls])
    assert timed.fits(pattern, f"http://a.example{fitting}")
    assert not timed.fits(pattern, f"https://a.example{other}")


WORDS = st.text("abé熊'\"&<>\\.*([$9 ", min_size=1, max_size=12)
SLOTS = [
    '<div class="{0}">{1}</div>',
    "<p><b>{0}:</b> {1}</p>",
    "<table><tr><th>{0}</th><td><span>{1}</span></td></tr></table>",
    "<p>{0}: {1}</p>",
    '<meta name="{0}" content="{1}">',
]


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from(SLOTS), min_size=1, max_size=3),
    st.lists(WORDS, min_size=4, max_size=4),
)
def test_a_learned_template_reads_an_unseen_page_of_any_simple_layout(slots, texts):
    names = ["alpha", "beta", "gamma"][: len(slots)]
    examples = []
    for number, text in enumerate(texts):
        fields = {name: " ".join(f"{name[0]}{number}{text}".split()) for name in names}
        parts = (s.format(n, escape(fields[n])) for s, n in zip(slots, names, strict=True))
        examples.append(Example(page("<p>advert</p>" * number + "".join(parts), number), fields))
    template = template_from_text(template_text(learn_template(examples[:3]).template))
    assert page_metadata(examples[3].page, template) == examples[3].fields


def write_examples(name, videos, design):
    with Path(name).open("w") as out:
        for number, video in enumerate(videos):
            Path(f"{name}{number}.html").write_text(design(video, videos))
            fields = {"title": video.title, "hits": f"{video.views:,}", "tags": video.tags}
            url = f"https://clips.example{video.path}"
            print(
                json.dumps({"page": f"{name}{number}.html", "url": url, "fields": fields}), file=out
            )


def test_learn_then_check_from_the_command_line():
    videos = VideoSite().videos
    write_examples("three.jsonl", videos[:3], first_design)
    write_examples("old.jsonl", videos[3:9], first_design)
    write_examples("new.jsonl", videos[9:11], second_design)
    deepweb("template", "learn", "three.jsonl", "-o", "clips.yaml")
    assert len(Path("clips.yaml").read_text().splitlines()) < 30
    done = deepweb("template", "check", "clips.yaml", "old.jsonl", "new.jsonl", "--json")
    rates = {
        line["field"]: (line["accuracy"], line["coverage"]) for line in json_lines(done.stdout)
    }
    assert rates["title"] == (0.75, 1.0)
    assert 0.75 <= rates[None][0] < 1
