"""Simulated search engines, to try a planner without a network."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from functools import reduce
from itertools import accumulate
from operator import and_, or_
from random import Random

import numpy as np

from deepweb_spiders.forms.detect import detect_interfaces
from deepweb_spiders.harvest.exchange import Answer
from deepweb_spiders.harvest.planner import Planner
from deepweb_spiders.page.page import Page
from deepweb_spiders.records.model import Record

STOP_WORDS = ["the", "of", "a", "and", "in", "to", "is", "for"]
MAKES = [f"make{n}" for n in range(20)]
COLOURS = ["red", "green", "blue", "black", "white"]


@dataclass
class Item:
    number: int
    words: list[str]
    make: str
    colour: str
    price: float | None
    year: int
    listed: int  # a day's ordinal
    archived: bool


def corpus(size, seed=0, chinese=False, unpriced=0.0):
    """Items whose words follow Zipf's law, partly within topics, in texts of uneven length."""
    random = Random(seed)
    if chinese:
        lexicon = [chr(0x4E00 + 5 * n) for n in range(3000)]
    else:
        syllables = [c + v for c in "bcdfghklmnprstv" for v in "aeiou"]
        made = ("".join(random.choices(syllables, k=random.randint(2, 4))) for _ in range(size * 4))
        lexicon = list(dict.fromkeys([*STOP_WORDS, *made]))
    zipf = list(accumulate(1 / (rank + 2) for rank in range(len(lexicon))))
    topics = [random.sample(lexicon[50:], 60) for _ in range(25)]
    items = []
    for number in range(size):
        length = 3 + int(random.lognormvariate(2.6, 0.6))
        words = random.choices(lexicon, cum_weights=zipf, k=length)
        words += random.choices(random.choice(topics), cum_weights=zipf[:60], k=length // 4)
        random.shuffle(words)
        price = round(random.lognormvariate(7, 0.8), 2)
        items.append(
            Item(
                number,
                words,
                random.choices(MAKES, cum_weights=zipf[:20])[0],
                random.choice(COLOURS),
                None if random.random() < unpriced else price,
                int(random.triangular(1985, 2025, 2020)),
                date(2015, 1, 1).toordinal() + random.randrange(3000),
                random.random() < 0.2,
            )
        )
    return items


def _select(name, label, values):
    options = "".join(f"<option>{value}</option>" for value in values)
    return f'<label>{label} <select name="{name}">{options}</select></label>'


def _range(name, label):
    return f'<p>{label} from <input name="{name}_min"> to <input name="{name}_max"></p>'


CONTROLS = {
    "q": '<label>Keywords <input type="search" name="q"></label>',
    "make": _select("make", "Make", ["Any", *MAKES]),
    "colour": _select("colour", "Colour", ["Any", *COLOURS]),
    "one_colour": _select("colour", "Colour", COLOURS),
    "inert": _select("view", "Region", ["Any", "north", "south", "east", "west"]),
    "price": _range("price", "Price"),
    "year": _range("year", "Year"),
    "date": _range("date", "Date listed"),
    "archived": '<label><input type="checkbox" name="old" value="1"> Include archived</label>',
    "sort": _select("sort", "Sort by", ["Relevance", "Oldest first", "Newest first"]),
    "rows": '<label>Results per page <input name="rows" value="10"></label>',
    "match": _select("match", "Match", ["All words", "Exact phrase", "Boolean"]),
    "year_box": '<label>Year <input type="number" name="year"></label>',
}


@dataclass
class Engine:
    items: list[Item] = field(repr=False)
    controls: tuple[str, ...] = ("q",)
    operators: tuple[str, ...] = ()  # OR, NOT, -, * and "substring"
    any_word: bool = False  # whether a space means OR
    lists_all: bool = False
    page_size: int = 10
    cap: int | None = None
    refuses_above: int | None = None
    totals: str = "none"  # or exact, rounded, capped
    ranking: str = "query"  # or static
    stop_words: bool = False
    least_length: int = 1
    longest_query: int = 10_000
    past_the_end: str = "stop"  # or empty, last, first, error
    requests: int = 0
    sent: list = field(default_factory=list)

    def __post_init__(self):
        self._postings, self._bit_sets = defaultdict(list), {}
        for at, item in enumerate(self.items):
            for word in set(item.words):
                self._postings[word].append(at)
        self._joiner = "" if self.items[0].words[0] > "\u3000" else " "
        self._columns = {
            name: np.array([getattr(item, source) for item in self.items], dtype=kind)
            for name, source, kind in [
                ("price", "price", float),
                ("year", "year", float),
                ("date", "listed", float),
                ("make", "make", str),
                ("colour", "colour", str),
                ("old", "archived", bool),
            ]
        }
        self._last = None, []

    @property
    def interface(self):
        controls = "".join(f"<div>{CONTROLS[name]}</div>" for name in self.controls)
        html = f'<form action="/search">{controls}<button>Search</button></form>'
        return detect_interfaces(Page("http://engine.example/", html))[0]

    @property
    def floor(self):
        return -(-len(self.items) // min(self.page_size, self.cap or self.page_size))

    def search(self, values, page=1):
        self.requests += 1
        self.sent.append(values)
        if self._last[0] != values:
            self._last = values, self._match(values)
        matches = self._last[1]
        if matches is None:
            return Answer(failed=True)
        if len(matches) > (self.refuses_above or len(matches)):
            return Answer(too_broad=True)
        shown = matches[: self.cap]
        pages = -(-len(shown) // self.page_size)
        if page > pages > 0:
            if self.past_the_end == "error":
                return Answer(failed=True)
            page = {"last": pages, "first": 1}.get(self.past_the_end, page)
        on_page = shown[(page - 1) * self.page_size : page * self.page_size]
        total = {
            "exact": len(matches),
            "rounded": int(float(f"{len(matches):.1g}")),
            "capped": len(shown),
        }.get(self.totals)
        has_next = page < pages or (self.past_the_end != "stop" and pages > 0)
        records = [self._record(self.items[at]) for at in on_page]
        return Answer(records, has_next, total, self.totals != "rounded")

    def _record(self, item):
        fields = {
            "title": self._joiner.join(item.words[:4]),
            "summary": self._joiner.join(item.words[4:30]),
            "year": str(item.year),
            "price": f"{item.price or ''}",
        }
        text = " ".join(fields.values())
        values = {"year": item.year, "price": item.price}
        return Record(None, text, fields, values, fields["title"], str(item.number))

    def _match(self, values):
        text = values.get("q", "")
        if len(text) > self.longest_query:
            return None
        keep = np.ones(len(self.items), bool)
        filtered = False
        for name, value in values.items():
            column, _, end = name.partition("_")
            if column in self._columns and column != "old" and value not in ("", "Any", []):
                filtered = True
                try:
                    keep &= self._holds(column, end, value)
                except ValueError:
                    return None
        if "archived" in self.controls and not values.get("old"):
            keep &= ~self._columns["old"]
        if text:
            bits = self._find(text).to_bytes(len(self.items) // 8 + 1, "little")
            found = np.flatnonzero(np.unpackbits(np.frombuffer(bits, np.uint8), bitorder="little"))
            matches = found[keep[found]]
        else:
            matches = np.flatnonzero(keep) if filtered or self.lists_all else np.array([], int)
        if values.get("sort", "Relevance") != "Relevance":
            direction = -1 if values["sort"].startswith("Newest") else 1
            return matches[np.argsort(direction * self._columns["date"][matches], kind="stable")]
        if self.ranking == "query":
            return np.random.default_rng(sum(text.encode())).permutation(matches)
        return matches

    def _holds(self, column, end, value):
        cells = self._columns[column]
        if cells.dtype != float:
            return cells == value
        if column == "date":
            day, month, year = map(int, value.split("/"))
            value = date(year, month, day).toordinal()
        return {"min": np.greater_equal, "max": np.less_equal, "": np.equal}[end](
            cells, float(value)
        )

    def _find(self, text):
        """A bit for each item that matches. OR binds loosest, so unions need brackets."""
        tokens = re.findall(r"[()]|[^\s()]+", text)[::-1]

        def union():
            parts = [clause()]
            while tokens and tokens[-1] == "OR" and "OR" in self.operators:
                tokens.pop()
                parts.append(clause())
            return reduce(or_, parts)

        def clause():
            wanted, unwanted = [], 0
            while tokens and tokens[-1] != ")":
                if tokens[-1] == "OR" and "OR" in self.operators:
                    break
                token = tokens.pop()
                if token == "NOT" and "NOT" in self.operators and tokens:
                    unwanted |= self._term(tokens.pop()) or 0
                elif token[0] == "-" and "-" in self.operators:
                    unwanted |= self._term(token[1:]) or 0
                elif token == "(":
                    wanted.append(union())
                    del tokens[-1:]
                elif (found := self._term(token)) is not None:
                    wanted.append(found)
            return reduce(or_ if self.any_word else and_, wanted) & ~unwanted if wanted else 0

        return union()

    def _term(self, token):
        term = token.strip("*-+").lower()
        if len(term) < self.least_length or (self.stop_words and term in STOP_WORDS):
            return None
        if "substring" in self.operators:
            words = [word for word in self._postings if term in word]
        elif token.endswith("*") and "*" in self.operators:
            words = [word for word in self._postings if word.startswith(term)]
        elif not self._joiner:
            return reduce(and_, map(self._bits, term))
        else:
            words = [term]
        return reduce(or_, map(self._bits, words), 0)

    def _bits(self, word):
        if word not in self._bit_sets:
            held = np.zeros(len(self.items), bool)
            held[self._postings.get(word, [])] = True
            self._bit_sets[word] = int.from_bytes(np.packbits(held, bitorder="little"), "little")
        return self._bit_sets[word]


@dataclass
class Run:
    """A planner driven against an engine, with the requests at which each record was reached."""

    engine: Engine
    planner: Planner
    found: dict = field(default_factory=dict)  # by identity
    curve: list = field(default_factory=list)

    def drive(self, budget=100_000):
        planner = self.planner
        while planner.step and self.engine.requests < budget:
            answer = self.engine.search(planner.step.values, planner.step.page)
            planner.answer(answer)
            self.found.update((record.identity, record) for record in answer.records)
            self.curve.append(len(self.found))
        return self

    @property
    def recall(self):
        return len(self.found) / len(self.engine.items)

    def requests_to(self, share):
        wanted = share * len(self.engine.items)
        return next((at + 1 for at, held in enumerate(self.curve) if held >= wanted), None)


def site_words(engine):
    return [word for item in engine.items[:3] for word in item.words[:4]]


def harvest(engine, target=None, budget=100_000):
    run = Run(engine, Planner(engine.interface))
    run.planner.probe(site_words(engine))
    if run.drive(budget).planner.contact:
        run.planner.harvest(target)
    return run.drive(budget)
