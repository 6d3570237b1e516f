"""What the words of two records say for and against their being one entity."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from rapidfuzz.distance import OSA

from deepweb_spiders.integrate.merge.profiles import Profile

_NUMBER = re.compile(r"\d+")
_TYPO = 0.75


class Wording(NamedTuple):
    better_covered: float  # the share of a name's weight that the other record holds
    worse_covered: float
    both_differ: float  # each name has words that the other record lacks
    one_number_differs: float  # as between a film and its sequel
    both_numbers_differ: float
    same_name: float
    same_code: float
    similar_code: float
    codes_differ: float
    sibling_codes: float  # alike but for a digit, as between two models of one series
    swapped: float  # one other word changes a person's name, but hardly a long title
    shared_weight: float


class Side:
    """One record, ready to be searched for another's words."""

    __slots__ = ("joined", "joined_name", "numbers", "profile", "spaced")

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        head = " ".join((*profile.name, *profile.short))
        self.spaced = f" {head} {profile.long} "
        self.joined = self.spaced.replace(" ", "")
        self.joined_name = "".join(profile.name)
        self.numbers = _NUMBER.findall(head)

    def spells(self, code: str) -> bool:
        """Whether some whole words in a row make up a code."""
        start = self.joined.find(code)
        if start < 0:
            return False
        ends = set(accumulate(map(len, self.spaced.split()), initial=0))
        return f" {code} " in self.spaced or (start in ends and start + len(code) in ends)

    def lacks(self, other: Side) -> list[str]:
        """The words of another's name that are not here, however they are split or joined."""
        name, joined = other.profile.name, self.joined
        return [
            word for at, word in enumerate(name) if word not in joined or not self._holds(name, at)
        ]

    def _holds(self, name: tuple[str, ...], at: int) -> bool:
        word = name[at]
        if f" {word} " in self.spaced or (
            word in self.numbers if word.isdigit() else len(word) > 3
        ):
            return True
        before, after = "".join(name[at - 1 : at + 1]), "".join(name[at : at + 2])
        return (len(before) > 4 and before in self.joined_name) or (
            len(after) > max(4, len(word)) and f" {after} " in self.spaced
        )


def compare_wording(
    first: Side, second: Side, weights: Mapping[Any, float], rarest: float
) -> tuple[Wording, list[str], list[str]]:
    """The evidence, and the words of each name that the other record lacks."""
    one, other = first.profile, second.profile
    only_first, only_second = second.lacks(first), first.lacks(second)
    if respelled := _respelled(only_first, only_second):
        only_first = [word for word in only_first if word not in respelled]
        only_second = [word for word in only_second if word not in respelled]
    weigh = weights.__getitem__
    wholes = sum(map(weigh, one.name)) or 1e-9, sum(map(weigh, other.name)) or 1e-9
    lost = sum(map(weigh, only_first)), sum(map(weigh, only_second))
    covered = sorted((1 - lost[0] / wholes[0], 1 - lost[1] / wholes[1]))
    is_named = bool(one.name and other.name)
    numbers = _has_digit(only_first) + _has_digit(only_second)
    same, similar, differ = _compare_codes(first, second, weights, rarest)
    doubt = 1 - min(same, 1) * (differ == 0) / 2  # a shared model number excuses other words
    wording = Wording(
        covered[1] * is_named,
        covered[0] * is_named,
        doubt * min(min(lost) / rarest, 1.5),
        doubt * (numbers == 1),
        numbers == 2,
        first.joined_name == second.joined_name != "",
        same,
        similar,
        differ,
        differ > same and _are_siblings(first, second),
        doubt * 2 * (1 - covered[1]) ** 0.5 / min(len(one.name) or 1, len(other.name) or 1, 6),
        min(min(wholes[0] - lost[0], wholes[1] - lost[1]) / rarest, 2),
    )
    return wording, only_first, only_second


def _has_digit(words: list[str]) -> bool:
    return not all(map(str.isalpha, words))


def _respelled(ones: Sequence[str], others: Sequence[str]) -> set[str]:
    """Words that the other list has cut short, in full or mistyped. A slip spares one end."""
    starts, ends = {word[:2] for word in others}, {word[-2:] for word in others}
    found: set[str] = set()
    for one in ones:
        if len(one) > 2 and (one[:2] in starts or one[-2:] in ends):
            for other in others:
                if (len(other) > 2 and (one.startswith(other) or other.startswith(one))) or (
                    OSA.normalized_similarity(one, other) >= _TYPO
                ):
                    found.update(filter(str.isalpha, (one, other)))
    return found


def _are_siblings(first: Side, second: Side) -> bool:
    ones, others = (
        [code for code in side.profile.codes if code not in other.joined]
        for side, other in ((first, second), (second, first))
    )
    return any(
        OSA.normalized_similarity(one, other) > 0.6
        and (_NUMBER.findall(one) != _NUMBER.findall(other) or len(one) == len(other))
        for one in ones
        for other in others
    )


def _compare_codes(
    first: Side, second: Side, weights: Mapping[Any, float], rarest: float
) -> tuple[float, float, float]:
    """The rarity of the best shared code, of the best that one only starts, and of a clash."""
    same = similar = 0.0
    unshared = [0.0, 0.0]
    for index, (side, other) in enumerate(((first, second), (second, first))):
        for code in side.profile.codes:
            weight = (weights[code] / rarest) ** 2
            if code in other.profile.codes or other.spells(code):
                same = max(same, weight)
            elif code in other.joined or any(
                len(shorter) > 4 and shorter in code for shorter in other.profile.codes
            ):
                similar = max(similar, weight)
            else:
                unshared[index] = max(unshared[index], weight)
    return same, max(similar - same, 0), min(unshared)
