"""Give every source a named subject: the user's word first, then the grouping."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from deepweb_spiders.integrate.schema.model import Corrections, Source, unused_name
from deepweb_spiders.integrate.schema.naming import Namer
from deepweb_spiders.integrate.schema.subjects import group_sources
from deepweb_spiders.integrate.tokens import plain_words, stem


def place_sources(
    sources: Sequence[Source], corrections: Corrections, earlier: Mapping[str, str]
) -> dict[str, list[Source]]:
    """The sources of each subject. A group keeps the name that its sources had `earlier`."""
    placed = corrections.placed
    homes = {
        s.id: home for s in sources if (home := placed.get(s.id) or _probed_home(s, corrections))
    }
    if len(homes) < len(sources):
        namer, taken = Namer(sources), set(corrections.probe_words)
        for group in group_sources(sources):
            if not (homeless := [source for source in group if source.id not in homes]):
                continue
            name = _followed_home(group, homes, corrections) or _kept_name(
                homeless, earlier, taken, [homes[s.id] for s in group if s.id in placed]
            )
            name = name or unused_name(
                namer.name(homeless), {*taken, *earlier.values(), *homes.values()}
            )
            taken.add(name)
            homes.update(dict.fromkeys((source.id for source in homeless), name))
    subjects: dict[str, list[Source]] = {}
    for source in sources:
        subjects.setdefault(homes[source.id], []).append(source)
    return dict(sorted(subjects.items(), key=lambda subject: -len(subject[1])))


def _probed_home(source: Source, corrections: Corrections) -> str | None:
    """The subject of whose words a source shows most, if that is half of them."""
    if not (probes := corrections.probe_words):
        return None
    attributes = source.interface.attributes
    texts = [source.text, *(attribute.label for attribute in attributes)]
    texts += [option.label for attribute in attributes for option in attribute.values]
    texts += [row.text(column) for row in source.rows for column in row.fields]
    texts += corrections.answered.get(source.id, ())
    shown = _stems(" ".join(texts))
    shares = {
        subject: sum(_stems(word) in shown for word in words) / len(words)
        for subject, words in probes.items()
    }
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= 0.5 else None


def _stems(text: str) -> str:
    return f" {' '.join(map(stem, plain_words(text)))} "


def _followed_home(
    group: list[Source], homes: Mapping[str, str], corrections: Corrections
) -> str | None:
    """Where probe words have claimed most of a group, the rest goes along."""
    free = [source.id for source in group if source.id not in corrections.placed]
    claims = Counter(homes[source] for source in free if source in homes)
    return next((name for name, count in claims.items() if 2 * count > len(free)), None)


def _kept_name(
    homeless: list[Source], earlier: Mapping[str, str], taken: set[str], neighbours: list[str]
) -> str | None:
    names = [earlier[source.id] for source in homeless if source.id in earlier] or neighbours
    return next((name for name, _ in Counter(names).most_common() if name not in taken), None)
