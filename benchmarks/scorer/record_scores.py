"""Records mined from result pages, against the gold records of the same pages."""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.scorer.measures import Figures, Tally, similarity, texts, words
from benchmarks.scorer.product import Json, inspect, read_jsonl, saved_page

SAME_RECORD = 0.7
SAME_TITLE = 0.9
URL_VALUE = re.compile(
    r"(?:\w+://|mailto:|tel:|\.{0,2}//?\w|\?\w+=)\S*|(?:javascript|data):\S.*"
    r"|[\w./-]+\.(?:html?|php|aspx?|jsp|cfm|cgi|jpe?g|png|gif)(?:[?#]\S*)?",
    re.DOTALL,
)


def bag(*values: object) -> Counter[str]:
    kept = (text for value in values for text in texts(value) if not URL_VALUE.fullmatch(text))
    return Counter(words(" ".join(kept)))


def match(predicted: Sequence[Json], gold: Sequence[Json]) -> dict[int, int]:
    """Largest one-to-one matching, gold index to predicted index, by augmenting paths."""
    wanted = [Counter(words(record["text"])) for record in gold]
    edges = []
    for record in predicted:
        found = bag(record["text"])
        alike = sorted((-similarity(found, text), j) for j, text in enumerate(wanted))
        edges.append([j for score, j in alike if -score >= SAME_RECORD])
    owner: dict[int, int] = {}

    def assign(i: int, seen: set[int]) -> bool:
        for j in sorted(edges[i], key=owner.__contains__):
            if j not in seen:
                seen.add(j)
                if j not in owner or assign(owner[j], seen):
                    owner[j] = i
                    return True
        return False

    for i in range(len(edges)):
        assign(i, set())
    return owner


def title_column(pairs: Sequence[tuple[Json, Json]]) -> float:
    """Share of records whose title stands alone in the one column that holds it most often."""
    columns = Counter(
        name
        for record, gold in pairs
        for name, value in record["fields"].items()
        if similarity(bag(value), Counter(words(gold["title"]))) >= SAME_TITLE
    )
    return max(columns.values(), default=0) / len(pairs)


def text_in_fields(record: Json) -> float:
    """Share of a record's words that reach a field, as its value or its name."""
    text, fields = bag(record["text"]), record["fields"]
    return (text & bag(*fields, *fields.values())).total() / (text.total() or 1)


def records(folder: Path) -> Figures:
    rows = read_jsonl(folder / "gold.jsonl")
    scores, titles, kept = [], [], []
    for row, line in zip(
        rows, inspect([saved_page(folder, r) for r in rows], "records"), strict=False
    ):
        found, gold = line["records"], row["records"]
        pairs = [(found[i], gold[j]) for j, i in match(found, gold).items()]
        scores.append(Tally(len(pairs), len(found), len(gold)).figures())
        if pairs:
            titles.append(title_column(pairs))
            kept += [text_in_fields(record) for record, _ in pairs]
        if scores[-1]["f1"] < 1:
            print(
                f"{row['page']} ({row['layout']}): {len(pairs)} right of {len(found)} found,"
                f" {len(gold)} wanted",
                file=sys.stderr,
            )
    return {
        **{name: fmean(page[name] for page in scores) for name in scores[0]},
        "pages_right": fmean(page["f1"] == 1 for page in scores),
        "title_column": fmean(titles or [0]),
        "text_in_fields": fmean(kept or [0]),
    }
