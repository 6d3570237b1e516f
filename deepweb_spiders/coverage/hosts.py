"""Drawing hosts at random from address ranges and lists."""

from __future__ import annotations

import random
from bisect import bisect_right
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, collapse_addresses, summarize_address_range
from itertools import accumulate

from deepweb_spiders.errors import InputError


def address_blocks(ranges: Sequence[str]) -> list[IPv4Network]:
    """Ranges written as 192.0.2.0/24 or 192.0.2.10-192.0.2.99, with any overlap removed."""
    blocks: list[IPv4Network] = []
    for text in ranges:
        first, dash, last = (part.strip() for part in text.partition("-"))
        try:
            if dash:
                blocks += summarize_address_range(IPv4Address(first), IPv4Address(last))
            else:
                blocks.append(IPv4Network(first, strict=False))
        except ValueError:
            raise InputError(
                f"{text!r} is not an IPv4 range such as 192.0.2.0/24 or 192.0.2.10-192.0.2.99"
            ) from None
    return list(collapse_addresses(blocks))


def draw_hosts(
    listed: Sequence[str], blocks: Sequence[IPv4Network], port: int, count: int, random_seed: int
) -> tuple[list[str], int]:
    """The home pages of hosts drawn without replacement, and how many there were to draw from.

    All hosts are numbered in a row, so a range costs the same whatever its size.
    """
    listed = list(dict.fromkeys(listed))
    starts = list(accumulate((block.num_addresses for block in blocks), initial=len(listed)))
    origin = {80: "http://{}/", 443: "https://{}/"}.get(port, f"http://{{}}:{port}/")

    def home(number: int) -> str:
        if number < len(listed):
            return listed[number]
        block = bisect_right(starts, number) - 1
        return origin.format(blocks[block][number - starts[block]])

    population = starts[-1]
    numbers = random.Random(random_seed).sample(range(population), min(count, population))
    return [home(number) for number in numbers], population
