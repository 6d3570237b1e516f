"""Forms that want dates, a choice or the start of a name before they show anything."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from random import Random

import pytest

from deepweb_spiders.forms.detect import detect_interfaces
from deepweb_spiders.harvest.controls import Controls
from deepweb_spiders.harvest.exchange import Answer
from deepweb_spiders.harvest.planner import Planner
from deepweb_spiders.page.page import Page
from deepweb_spiders.records.model import Record
from deepweb_spiders.records.offers import Facet

TOWNS = ["Ash", "Bray", "Cole", "Dale", "Eden", "Ford"]


@dataclass(frozen=True, order=True)
class Person:
    surname: str
    number: int
    town: str
    registered: date


def person(number):
    random = Random(number)
    syllables = (random.choice("bdfklmprstwz") + random.choice("aeiou") for _ in range(3))
    surname = "".join(syllables) if number % 100 else "martin"
    registered = date.today() - timedelta(random.randrange(900))
    return Person(surname, number, random.choice(TOWNS), registered)


PEOPLE = sorted(map(person, range(600)))


def select(name, options, more=""):
    return f"<select name={name} {more}>{''.join(f'<option>{o}' for o in options)}</select>"


def interface(controls):
    html = f"<form action=/search>{controls}<button>Search</button></form>"
    return detect_interfaces(Page("http://register.example/", html))[0]


def listed(people, **more):
    fields = ({"name": person.surname, "town": person.town} for person in people)
    pairs = zip(people, fields, strict=True)
    return Answer(
        [Record(None, p.surname, f, {}, p.surname, str(p.number)) for p, f in pairs], **more
    )


def emptied(controls, search):
    planner = Planner(interface(controls))
    for begin in (lambda: planner.probe(["register", "the", "about"]), planner.harvest):
        begin()
        while planner.step:
            planner.answer(search(planner.step.values))
    return planner


@pytest.mark.parametrize(("longest", "cap"), [(90, None), (10**6, 100), (31, 20)])
def test_dates_that_must_both_be_given_are_walked(longest, cap):
    def search(values):
        try:
            low, high = (datetime.strptime(values[k], "%d/%m/%Y").date() for k in ("from", "to"))
        except ValueError:
            return Answer(failed=True)
        found = [p for p in PEOPLE if low <= p.registered <= high and (high - low).days <= longest]
        return listed(found[:cap])

    planner = emptied("Date from <input name=from> to <input name=to>", search)
    assert planner.ledger.known == len(PEOPLE)
    assert planner.ledger.requests < 200


@pytest.mark.parametrize("label", ["Surname", "Business name"])
@pytest.mark.parametrize("lists_all", [False, True])
def test_a_box_for_the_start_of_a_name_is_walked_through_the_alphabet(label, lists_all):
    def search(values):
        found = [p for p in PEOPLE if p.surname.startswith(values["n"])]
        return listed(found[:50] if values["n"] or lists_all else [])

    def search_with_a_word(values):
        return search({"n": "martin"} if values["n"] == "register" else values)

    planner = emptied(f"<label>{label} <input name=n></label>", search_with_a_word)
    assert planner.ledger.known == planner.estimate().size == len(PEOPLE)


def test_a_register_that_wants_three_letters_is_not_called_complete():
    def search(values):
        return listed(
            [p for p in PEOPLE if len(values["n"]) > 2 and p.surname.startswith(values["n"])]
        )

    planner = emptied("<label>Surname <input name=n></label>", search)
    assert planner.ledger.known > len(PEOPLE) / 2
    assert not planner.is_complete
    assert planner.estimate() is None


def test_whole_words_at_the_start_of_a_cell_are_no_reason_to_walk_the_alphabet():
    def search(values):
        return listed(
            [Person(f"{values['q']} x", n, "Ash", date.min) for n in range(9)] * bool(values["q"])
        )

    planner = emptied("<input name=q>", search)
    assert "j" not in [result.values["q"] for result in planner.ledger.results.values()]


def test_a_silent_cap_on_a_sorted_list_shows_through_a_filter():
    def search(values):
        found = (p for p in PEOPLE if values["town"] in ("Any", p.town))
        return listed([p for p in found if values["q"] in ("", p.surname)][:200])

    planner = emptied(f"<input name=q> Town {select('town', ['Any', *TOWNS])}", search)
    assert planner.ledger.known == len(PEOPLE)


@pytest.mark.parametrize("more", ["", "required"])
def test_a_choice_that_must_be_made_is_made_under_each_forced_one(more):
    def search(values):
        parity = values.get("kind", "even") == "odd"
        return listed([p for p in PEOPLE if p.town == values["town"] and p.number % 2 == parity])

    towns = select("town", TOWNS, more).replace("<option>", '<option value="">Choose<option>', 1)
    planner = emptied(f"Town {towns} Kind {select('kind', ['even', 'odd'])}", search)
    assert planner.ledger.known == len(PEOPLE)


def test_options_that_change_with_another_choice_are_followed():
    regions = {"North": TOWNS[:3], "South": TOWNS[3:]}

    def search(values):
        towns, town = regions[values.get("region", "North")], values.get("town", TOWNS[0])
        found = [p for p in PEOPLE if p.town == town and town in towns]
        return listed(found, options={"town": towns})

    planner = emptied(
        f"Region {select('region', regions)} Town {select('town', TOWNS[:3])}", search
    )
    assert planner.ledger.known == len(PEOPLE)


def test_a_capped_list_is_split_by_a_facet_that_covers_it():
    def search(values):
        found = [p for p in PEOPLE if values.get("town", p.town) == p.town and not values["q"]]
        counts = {town: sum(p.town == town for p in found) for town in TOWNS}
        return listed(found[:150], total=len(found), exact=True, facets=[Facet("town", counts)])

    assert emptied("<input name=q>", search).ledger.known == len(PEOPLE)


def test_a_list_of_fields_is_set_to_the_widest():
    fields = select("field", ["Title", "Author", "Title keyword", "Keyword"])
    controls = Controls(interface(f"{fields}<input name=q>"))
    assert (controls.widest["field"], controls.choices) == ("Keyword", [])


def test_a_required_surname_is_the_box_to_type_in():
    form = interface("First name <input name=forename> Surname <input name=surname required>")
    assert Controls(form).main_box.name == "surname"
