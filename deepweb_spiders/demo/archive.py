"""A paper archive shaped like figures 1 to 5 of the BODE paper, with the truth behind it."""

from __future__ import annotations

import random
import re
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from deepweb_spiders.demo.server import Request, Response

ARCHIVE_SCRIPT = Path(__file__).with_name("archive.xml")
PAPERS_PER_LIST = 10

_SUBJECTS = {
    "Databases": ["Data Extraction", "Data Mining", "Query Processing"],
    "Algorithms": ["Graphs", "Strings"],
    "Systems": ["Networks", "Storage"],
}
_QUALITIES = "Adaptive Incremental Parallel Robust Compact Approximate Secure Lazy".split()
_TOPICS = "Wrappers Indexes Joins Crawlers Sketches Caches Schedulers Parsers Logs".split()
_GIVEN = "Ada Bo Chen Dara Emil Farah Goro Hana Ines Jun".split()
_FAMILY = "Alder Birch Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan".split()
_POSITIONS = ["Professor", "Associate Professor", "Lecturer", "Student"]
_ADDRESS = re.compile(r"/(main|sub|paper|author)(\d+)(?:-(\d+))?\.html")


@dataclass(eq=False)
class Author:
    number: int
    name: str
    position: str
    email: str
    tel: str
    papers: list[Paper] = field(default_factory=list)

    @property
    def short_name(self) -> str:
        """As papers print it, where several authors may share it."""
        given, family = self.name.split()
        return f"{given[0]}. {family}"


@dataclass(eq=False)
class Paper:
    number: int
    title: str
    abstract: str
    publisher: str
    authors: list[Author]


@dataclass(eq=False)
class Subject:
    number: int
    name: str
    category: str
    papers: list[Paper] = field(default_factory=list)


class Archive:
    """Categories hold subjects, subjects list papers, and papers and authors link to each other."""

    def __init__(self, papers: int = 90, seed: int = 1) -> None:
        dice = random.Random(seed)
        self.categories = list(_SUBJECTS)
        placed = [(name, category) for category, names in _SUBJECTS.items() for name in names]
        self.subjects = [Subject(number, *place) for number, place in enumerate(placed)]
        self.authors = [_author(number, dice) for number in range(max(papers // 3, 1))]
        self.papers = [self._paper(number, dice) for number in range(papers)]

    def __call__(self, request: Request) -> Response:
        if request.path in ("/", "/index.html"):
            rows = [[_link(f"main{n}", name)] for n, name in enumerate(self.categories)]
            return _page("Paper archive", _table(rows))
        if found := _ADDRESS.fullmatch(request.path):
            kind, number, part = found[1], int(found[2]), int(found[3] or 0)
            if kind == "main" and number < len(self.categories):
                return self._category_page(self.categories[number])
            if kind == "sub" and number < len(self.subjects):
                return _list_page(self.subjects[number], part)
            if kind == "paper" and number < len(self.papers):
                return _paper_page(self.papers[number])
            if kind == "author" and number < len(self.authors):
                return _author_page(self.authors[number])
        return Response("Not found", 404)

    def _paper(self, number: int, dice: random.Random) -> Paper:
        quality, topic = dice.choice(_QUALITIES), dice.choice(_TOPICS)
        others = dice.sample(self.authors, min(dice.randrange(3), len(self.authors)))
        paper = Paper(
            number,
            f"{quality} {topic} & Their Uses, Part {number + 1}",
            f"We study {quality.lower()} {topic.lower()} on {dice.randrange(2, 90)} workloads.",
            f"{dice.choice(['SEKE', 'COMPSAC', 'ICDE'])} {dice.randrange(1998, 2006)}",
            list(dict.fromkeys([self.authors[number % len(self.authors)], *others])),
        )
        for author in paper.authors:
            author.papers.append(paper)
        for subject in dice.sample(self.subjects, 2 if number % 5 == 0 else 1):
            subject.papers.append(paper)
        return paper

    def _category_page(self, category: str) -> Response:
        own = [subject for subject in self.subjects if subject.category == category]
        return _page(category, _table([[_link(f"sub{s.number}", s.name)] for s in own]))


def _author(number: int, dice: random.Random) -> Author:
    name = f"{_GIVEN[number % len(_GIVEN)]} {_FAMILY[number % len(_FAMILY)]}"
    email = f"author{number}@archive.example"
    return Author(number, name, dice.choice(_POSITIONS), email, f"03{dice.randrange(10**7):07}")


def _list_page(subject: Subject, part: int) -> Response:
    start, end = part * PAPERS_PER_LIST, (part + 1) * PAPERS_PER_LIST
    rows = [
        [_paper_link(paper), ", ".join(a.short_name for a in paper.authors), paper.publisher]
        for paper in subject.papers[start:end]
    ]
    onward = _link(f"sub{subject.number}-{part + 1}", "NEXT") if end < len(subject.papers) else ""
    return _page(subject.name, _table(rows) + onward)


def _paper_page(paper: Paper) -> Response:
    authors = " ".join(_link(f"author{a.number}", a.short_name) for a in paper.authors)
    rows = [
        ["Title: ", f"<B>{escape(paper.title)}</B>"],
        ["Abstract: ", f"<I>{paper.abstract}</I>"],
        ["Authors: ", authors],
        ["Publisher: ", paper.publisher],
    ]
    return _page(paper.title, _table(rows))


def _author_page(author: Author) -> Response:
    papers = _table([[_paper_link(paper)] for paper in author.papers])
    rows = [["Title", author.position], ["Email", author.email], ["Tel", author.tel]]
    return _page(author.name, f"<P>{author.name}</P>{_table([*rows, ['Publications', papers]])}")


def _paper_link(paper: Paper) -> str:
    return _link(f"paper{paper.number}", paper.title)


def _link(name: str, text: str) -> str:
    return f'<A href="{name}.html">{escape(text)}</A>'


def _table(rows: list[list[str]]) -> str:
    lines = ("".join(f"<TD>{cell}</TD>" for cell in row) for row in rows)
    return "<TABLE>\n" + "".join(f"<TR>{line}</TR>\n" for line in lines) + "</TABLE>"


def _page(title: str, body: str) -> Response:
    return Response(f"<HTML><HEAD><TITLE>{escape(title)}</TITLE></HEAD><BODY>{body}</BODY></HTML>")
