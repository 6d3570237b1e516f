"""A form as weighted features for the classifier: its words and its structure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import compress

from deepweb_spiders.forms.addresses import path_and_query
from deepweb_spiders.forms.lexicon import terms
from deepweb_spiders.forms.model import SELECT_TYPES, TEXT_TYPES
from deepweb_spiders.forms.sketch import Sketch
from deepweb_spiders.forms.topics import topics_in

Features = dict[str, float]

_MOST_CONTROLS = 30
_TELLING_PLACES = ("button", "action", "page", "form")


def features(sketch: Sketch) -> Features:
    found = dict.fromkeys(_structure(sketch), 0.5)
    everywhere: set[str] = set()
    for place, text in _places(sketch).items():
        if not (words := terms(text)):
            continue
        stems = {word[:6] for word in words}
        _add(found, place, stems, 1.5 if place in _TELLING_PLACES else 1.0)
        is_own = place not in ("text", "links", "page")
        if is_own:
            everywhere |= stems
        for topic in topics_in(words):
            found[f"{place} topic:{topic}"] = 0.5
            if is_own:
                found[f"topic:{topic}"] = found.get(f"topic:{topic}", 0) + 0.25
    _add(found, "any", everywhere, 1.5)
    return found


def _add(found: Features, place: str, words: set[str], weight: float) -> None:
    """Each place weighs the same however many words it has."""
    share = weight / (len(words) or 1) ** 0.5
    for word in words:
        found[f"{place}:{word}"] = share


def _places(sketch: Sketch) -> dict[str, str]:
    form = sketch.form
    buttons = [c for c in (*form.controls, *form.inert) if c.hint or c.label][:6]
    is_own_page = form.action == form.page_url
    address = " ".join(path_and_query(form.action))[-120:]
    hidden = [c for c in form.controls if c.type == "hidden"][:12]
    return {
        "button": " ".join(button.label[:40] for button in buttons),
        "button markup": " ".join(f"{b.name[-30:]} {b.hint[:60]}" for b in buttons),
        "name": " ".join(dict.fromkeys(c.name[-30:] for c in sketch.asked[:_MOST_CONTROLS])),
        "label": " ".join(n.label[:50] for n in sketch.namings[:_MOST_CONTROLS]),
        "hidden": " ".join(
            f"{c.name[-30:]} {c.value if len(c.value) < 25 else ''}" for c in hidden
        ),
        "action": "" if is_own_page else address,
        "page": address if is_own_page else "",
        "form": sketch.identity,
        "text": sketch.text,
        "links": sketch.links,
    }


def _structure(sketch: Sketch) -> Iterator[str]:
    form = sketch.form
    counts = Counter(kind for kind, _ in {(c.type, c.name) for c in sketch.asked})
    boxes = sum(counts[kind] for kind in TEXT_TYPES) - counts["textarea"]
    lists = sum(counts[kind] for kind in SELECT_TYPES)
    passwords = min(counts["password"], 2)
    yield f"method={form.method}"
    for kind, count in counts.items():
        yield f"has {kind}"
        yield f"{kind}={_size(count)}"
    yield f"boxes={_size(boxes)}"
    yield f"asked={_size(counts.total())}"
    yield f"buttons={_size(len(form.buttons))}"
    yield f"passwords={passwords}"
    yield f"passwords={passwords} boxes={_size(boxes)}"
    yield f"{form.method} boxes={_size(boxes)} lists={min(lists, 2)} passwords={passwords}"
    yield f"textarea={min(counts['textarea'], 1)} boxes={min(boxes, 2)}"
    evidence = sketch.evidence
    yield f"evidence={min(sum(evidence), 3)}"
    yield from (f"evidence in {place}" for place in compress(evidence._fields, evidence))
    yield from {f"asks {question.type} {question.role}" for question in sketch.questions}
    if form.action_scheme:
        yield f"scheme={form.action_scheme}"


def _size(count: int) -> int:
    return count if count < 4 else 4 if count < 7 else 7
