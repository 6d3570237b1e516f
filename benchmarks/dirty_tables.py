"""Made-up pairs of dirty tables with known matches, in the layout that `score merge` reads.

python -m benchmarks.dirty_tables FOLDER [--seed N] [--scale X] [--dirt X]
"""

from __future__ import annotations

import argparse
import csv
import random
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

Thing = dict[str, Any]
Cells = dict[str, object]
COLOURS = "black white silver red blue green pink gray".split()
PADDING = "new retail oem sale genuine pack with for and the edition series box".split()
EDITIONS = "standard deluxe professional premier upgrade academic home mac".split()
GENRES = "Drama Comedy Action Horror Romance Thriller Documentary Animation Crime Family".split()


class World(random.Random):
    """A language with a natural spread of common and rare words, and ways to spoil text."""

    def __init__(self, seed: int, size: int, dirt: float) -> None:
        super().__init__(seed)
        self.dirt = dirt
        self.vocabulary = [self.coined() for _ in range(size)]
        self._odds = list(accumulate(1 / (rank + 8) for rank in range(size)))
        self.given_names = [self.coined().title() for _ in range(300)]

    def coined(self) -> str:
        sounds = ("bcdfghklmnprstvw", "aeiou", ["", "", "n", "r", "l", "s", "t"])
        return "".join(self.choice(s) for _ in range(self.randint(2, 3)) for s in sounds)

    def words(self, least: int, most: int) -> list[str]:
        return self.choices(self.vocabulary, cum_weights=self._odds, k=self.randint(least, most))

    def person(self) -> str:
        return f"{self.choice(self.given_names)} {self.words(1, 1)[0].title()}"

    def odds(self, chance: float) -> bool:
        return self.random() < chance

    def maybe(self, chance: float, value: object) -> object:
        return value if self.odds(1 - (1 - chance) * self.dirt) else ""

    def spoiled(self, words: list[str], lost: float, typos: float = 0.02) -> list[str]:
        kept = [word for word in words if not self.odds(lost * self.dirt)] or words[:1]
        return [self._typo(word) if self.odds(typos * self.dirt) else word for word in kept]

    def _typo(self, word: str) -> str:
        at = self.randrange(len(word))
        return word[:4] if self.odds(0.4) else word[:at] + word[at + 1 :] or word


def gadgets(world: World, count: int) -> list[Thing]:
    """Families whose members differ only in colour, size and a character of the model number."""
    brands = [world.coined() for _ in range(count // 60 + 5)]
    kinds = [world.words(1, 2) for _ in range(120)]
    things: list[Thing] = []
    while len(things) < count:
        series = "".join(world.choices(ascii_uppercase, k=world.randint(2, 3)))
        number, price = world.randint(100, 9000), world.lognormvariate(4, 1)
        family = {
            "brand": brands[int(len(brands) * world.random() ** 2)],
            "kind": world.choice(kinds),
            "line": world.words(1, 5),
            "blurb": world.words(20, 90),
        }
        for step in range(world.choice([1, 1, 1, 2, 3])):
            for colour in world.sample(COLOURS, world.choice([1, 1, 1, 2, 3])):
                model = f"{series}-{number + 10 * step}{colour[0].upper()}{colour[-1].upper()}"
                size = 2 ** (step + 1 + number % 4)
                own = {"model": model, "colour": colour, "size": size, "price": price * 1.3**step}
                things.append(family | own)
    return things[:count]


def gadget_row(world: World, thing: Thing, side: int) -> Cells:
    model = thing["model"].replace("-", world.choice(["-", "", " "]))
    model = model[:-2] if world.odds(0.12) else model
    size = f"{thing['size']}{world.choice(['GB', ' GB'])}"
    words = [*thing["line"], size, *thing["kind"], thing["colour"]]
    words = world.spoiled(words, 0.2) + world.sample(PADDING, world.randint(0, 2))
    words += world.words(0, 3 * side + 1)
    title = [world.maybe(0.9, thing["brand"]), world.maybe(0.4, model), *words]
    blurb = world.spoiled(thing["blurb"], 0.3) if world.odds(0.4) else world.words(10, 120)
    cells = [
        " ".join(map(str, title)).strip(),
        world.maybe(0.9, thing["brand"]),
        world.maybe(0.7, model if world.odds(0.9) else world.randint(10**5, 10**7)),
        world.maybe(0.8, f"{thing['price'] * world.lognormvariate(0, 0.2):.2f}"),
        world.maybe(0.8, " ".join(blurb)),
    ]
    names = ("title brand modelno price longdescr", "product maker part cost details")[side]
    return dict(zip(names.split(), cells, strict=True))


def misplaced_row(world: World, thing: Thing, side: int) -> Cells:
    """Half of the short values have slipped into the title."""
    row = gadget_row(world, thing, side)
    title, *short, _ = row
    for name in short:
        if world.odds(0.5):
            row[title], row[name] = f"{row[title]} {row[name]}", ""
    return row


def programs(world: World, count: int) -> list[Thing]:
    """No model numbers: versions and editions are all that tell a family apart."""
    makers = [world.words(1, 2) for _ in range(count // 25 + 5)]
    things: list[Thing] = []
    while len(things) < count:
        family = {"maker": world.choice(makers), "line": world.words(2, 4)}
        family["blurb"], first = world.words(30, 150), world.choice([2, 5, 9, 2005, 2006])
        for version in range(first, first + world.choice([1, 1, 2])):
            for edition in world.sample(["", *EDITIONS], world.choice([1, 1, 1, 2, 4])):
                own = {"version": version, "edition": edition, "price": world.lognormvariate(4, 1)}
                things.append(family | own)
    return things[:count]


def program_row(world: World, thing: Thing, side: int) -> Cells:
    version = world.choice(["{}", "{}.0", "v{}"]).format(thing["version"])
    words = world.spoiled([*thing["line"], version, *thing["edition"].split()], 0.1, 0.06)
    if side:
        lead = [*thing["maker"], str(world.maybe(0.3, world.randint(10**4, 10**6)))]
        words = lead * world.odds(0.7) + words + world.words(0, 3)
    blurb = thing["blurb"][: 30 if side else None] if world.odds(0.5) else world.words(5, 30)
    return {
        ("title", "name")[side]: " ".join(words + world.sample(PADDING, world.randint(0, 2))),
        "description": world.maybe(0.9, " ".join(blurb)),
        "manufacturer": world.maybe(0.1 if side else 1, " ".join(thing["maker"])),
        "price": world.maybe(0.85, f"{thing['price'] * world.lognormvariate(0, 0.2):.2f}"),
    }


def films(world: World, count: int) -> list[Thing]:
    """Sequels share their makers and remakes their title and story."""
    people = [world.person() for _ in range(count)]

    def film(title: list[str]) -> Thing:
        return {
            "title": title,
            "part": 1,
            "year": world.randint(1950, 2020),
            "director": world.choice(people),
            "cast": world.sample(people, 5),
            "plot": world.words(20, 70),
            "minutes": world.randint(80, 150),
            "genres": world.sample(GENRES, 2),
        }

    things: list[Thing] = []
    while len(things) < count:
        things.append(first := film(world.words(1, 4)))
        if world.odds(0.1):
            things.append(film(first["title"]) | {"plot": world.spoiled(first["plot"], 0.6)})
        for part in range(2, world.choice([2] * 8 + [3, 5])):
            kept = {key: first[key] for key in ("director", "genres") if world.odds(0.7)}
            later = {"part": part, "year": first["year"] + 2 * part - 2, "cast": first["cast"]}
            things.append(film(first["title"]) | kept | later)
    return things[:count]


def film_row(world: World, thing: Thing, side: int) -> Cells:
    words = world.spoiled(thing["title"], 0.03) if world.odds(0.96) else world.words(1, 4)
    part = world.choice([str(thing["part"]), ["II", "III", "IV"][thing["part"] - 2]])
    title = " ".join(["the"] * world.odds(0.1) + words).title() + f" {part}" * (thing["part"] > 1)
    year = thing["year"] + world.odds(0.08)
    plot = world.spoiled(thing["plot"], 0.5) if world.odds(0.4) else world.words(10, 60)
    cells = [
        title + f" ({year})" * (side and world.odds(0.2)),
        world.maybe(0.7, f"{year}-0{world.randint(1, 9)}-15" if side else year),
        world.maybe(0.5, thing["director"]),
        world.maybe(0.5, ", ".join(world.sample(thing["cast"], world.randint(1, 4)))),
        world.maybe(0.6, thing["minutes"] + world.choice([0, 0, 0, 1, -2, 7])),
        world.maybe(0.7, ", ".join(world.spoiled(thing["genres"], 0.3, 0))),
        world.maybe(0.7, " ".join(plot)),
    ]
    names = (
        "title year director actors runtime genre plot",
        "film released by stars length tags about",
    )
    return dict(zip(names[side].split(), cells, strict=True))


def television(world: World, count: int) -> list[Thing]:
    """Shows, episodes and people in one table. Many episodes are only numbered."""
    things: list[Thing] = []
    while len(things) < count:
        year, genres = world.randint(1960, 2018), world.sample(GENRES, 2)
        things.append({"title": world.words(1, 3), "year": year, "genres": genres})
        is_numbered = world.odds(0.12)
        for season in range(1, world.choice([2, 2, 3, 5])):
            for episode in range(1, world.randint(4, 14)):
                title = ["pilot"] if season == episode == 1 else world.words(1, 4)
                own = {"title": [] if is_numbered else title, "year": year + season - 1}
                things.append(own | {"season": season, "episode": episode, "genres": genres})
        things += [
            {"name": world.person(), "born": world.randint(1920, 1999)}
            for _ in range(world.randint(5, 40))
        ]
    return things[:count]


def television_row(world: World, thing: Thing, side: int) -> Cells:
    season, episode = thing.get("season", ""), thing.get("episode", "")
    title = name = date = ""
    if "name" in thing:
        given, family = world.spoiled(thing["name"].split(), 0, 0.02)
        name = " ".join([given, *["J."] * world.odds(0.04), family])
    else:
        words = world.spoiled(thing["title"], 0.03) if world.odds(0.95) else world.words(1, 4)
        title = " ".join(words).title() + world.choice([""] * 30 + [" (1)", ": Part 1"])
        if not thing["title"]:
            title = f"Episode {episode}" if side else f"Episode #{season}.{episode}"
        date = f"{thing['year']}-0{world.randint(1, 9)}-1{world.randint(0, 9)}"
    row = {
        "title": title,
        "name": name,
        "episodeNumber": episode and episode + world.odds(0.1),
        "seasonNumber": season,
    }
    if side:
        story = world.maybe(0.6 * bool(title), " ".join(world.words(10, 70)))
        return row | {"abstract": story, "release_date": world.maybe(0.5, date)}
    return row | {
        "startYear": date[:4],
        "birthYear": world.maybe(0.6, thing.get("born", "")),
        "genre_list": ",".join(thing.get("genres", ())),
        "profession": name and ",".join(world.sample(["actor", "writer", "producer"], 2)),
    }


class Recipe(NamedTuple):
    things: Callable[[World, int], list[Thing]]
    row: Callable[[World, Thing, int], Cells]
    only_a: int
    only_b: int
    both: int
    twice: float = 0.0  # the share of matched things that the second table lists twice


RECIPES = {
    "gadgets": Recipe(gadgets, gadget_row, 900, 9000, 450, 0.08),
    "misplaced": Recipe(gadgets, misplaced_row, 900, 3000, 500),
    "programs": Recipe(programs, program_row, 300, 1900, 1000, 0.15),
    "films": Recipe(films, film_row, 3000, 4000, 1100),
    "television": Recipe(television, television_row, 3100, 4000, 1950),
    "few-films": Recipe(films, film_row, 2000, 2500, 120),
}


def write_tables(
    folder: Path, recipe: Recipe, seed: int, scale: float = 1, dirt: float = 1
) -> None:
    only_a, only_b, both = (round(count * scale) for count in recipe[2:5])
    world = World(seed, max(20_000, only_a + only_b), dirt)
    things = recipe.things(world, only_a + only_b + both)
    order = world.sample(range(len(things)), len(things))
    again = [index for index in order[:both] if world.odds(recipe.twice)]
    listed = order[: both + only_a], order[:both] + again + order[both + only_a :]
    folder.mkdir(parents=True, exist_ok=True)
    for side, letter in enumerate("ab"):
        world.shuffle(listed[side])
        rows = [
            {"id": f"{letter}{line}", **recipe.row(world, things[index], side)}
            for line, index in enumerate(listed[side])
        ]
        write_rows(folder / f"{letter}.csv", rows)
    in_a = {index: line for line, index in enumerate(listed[0])}
    matches = [(in_a[index], line) for line, index in enumerate(listed[1]) if index in in_a]
    write_rows(folder / "matches.csv", [{"a_id": f"a{a}", "b_id": f"b{b}"} for a, b in matches])


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path: Path, rows: list[Cells]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--dirt", type=float, default=1, help="scales lost words, cells and typos")
    arguments = parser.parse_args()
    for name, recipe in RECIPES.items():
        write_tables(
            arguments.folder / name, recipe, arguments.seed, arguments.scale, arguments.dirt
        )


if __name__ == "__main__":
    main()
