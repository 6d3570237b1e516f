from dataclasses import replace
from random import Random

import pytest

from deepweb_spiders.harvest.exchange import Answer
from deepweb_spiders.harvest.ledger import Ledger, Result
from deepweb_spiders.harvest.planner import Planner
from deepweb_spiders.harvest.updating import Stored
from tests.support.engines import Engine, Run, corpus, harvest, site_words

ITEMS = corpus(1500)
BOOLEAN = ("OR", "NOT")


@pytest.mark.parametrize(
    ("engine", "floors"),
    [
        ({"lists_all": True, "page_size": 50}, 1.5),
        ({"operators": BOOLEAN, "totals": "rounded"}, 1.3),
        ({"operators": ("OR",)}, 1.4),
        ({"operators": ("OR", "-"), "longest_query": 200}, 1.4),
        ({"any_word": True, "stop_words": True}, 1.6),
        ({"operators": ("-",), "stop_words": True}, 2.2),
        ({"operators": ("substring",), "ranking": "static"}, 1.4),
        ({"operators": BOOLEAN, "cap": 100, "page_size": 100}, 3.5),
        ({"operators": BOOLEAN, "cap": 37, "page_size": 37}, 5),
        ({"operators": ("-",), "cap": 100, "page_size": 100}, 4),
        ({"operators": ("OR",), "cap": 100, "page_size": 100}, 11),
        ({"cap": 100, "page_size": 100, "ranking": "static"}, 24),
        ({"refuses_above": 200, "page_size": 50}, 14),
        ({"least_length": 4, "stop_words": True, "page_size": 50}, 14),
        ({"lists_all": True, "cap": 500, "totals": "capped", "page_size": 50}, 12),
    ],
    ids=str,
)
def test_keyword_engines_are_emptied_within_a_multiple_of_the_floor(engine, floors):
    run = harvest(Engine(ITEMS, **engine))
    assert run.requests_to(0.99) <= floors * run.engine.floor
    assert run.planner.is_complete
    assert run.planner.estimate().size == pytest.approx(len(ITEMS), rel=0.05)


def test_an_engine_with_operators_in_lower_case_is_understood():
    class LowerCase(Engine):
        def _find(self, text):
            if " OR " in text or " NOT " in text:
                return 0
            return super()._find(text.replace(" or ", " OR ").replace(" not ", " NOT "))

    traits = harvest(LowerCase(ITEMS[:300], operators=BOOLEAN)).planner.traits()
    assert (traits["or"], traits["not"]) == (" or ", "not ")


def test_operators_that_need_a_boolean_mode_get_it():
    class Modal(Engine):
        def _match(self, values):
            self.operators = BOOLEAN if values.get("match") == "Boolean" else ()
            return super()._match(values)

    run = harvest(Modal(ITEMS, ("q", "match"), cap=100, page_size=100))
    assert run.requests_to(0.99) <= 3.5 * run.engine.floor


def test_a_word_of_every_record_is_found_before_a_long_query_is_read():
    items = [replace(item, words=[*item.words[:20], "editor"]) for item in ITEMS]
    run = harvest(Engine(items, totals="exact"))
    assert run.requests_to(1) <= 1.25 * run.engine.floor
    assert run.engine.requests <= 1.6 * run.engine.floor


def test_a_page_size_is_typed_in_unless_the_site_turns_it_down():
    class Strict(Engine):
        def search(self, values, page=1):
            answer = super().search(values, page)
            return Answer(failed=True) if "rows" in values else answer

    for kind, typed in ((Engine, "500"), (Strict, None)):
        run = harvest(kind(ITEMS[:100], ("q", "rows"), lists_all=True))
        assert run.recall == 1
        assert run.engine.sent[-1].get("rows") == typed


def test_records_of_common_words_alone_are_reached_under_a_cap_by_pairs():
    random, common = Random(1), [f"word{letter}" for letter in "abcdefghijklmnop"]
    items = [replace(i, words=[*random.sample(common, 3), f"own{i.number}"]) for i in ITEMS[:600]]
    run = harvest(Engine(items, cap=40, page_size=40, ranking="static"))
    assert run.recall >= 0.99
    assert run.engine.requests < 250


def test_words_of_a_column_that_is_not_searched_are_given_up():
    class WithBlurbs(Engine):
        def _record(self, item):
            record = super()._record(item)
            record.fields["blurb"] = " ".join(f"blurb{(item.number + n) % 150}" for n in range(9))
            return record

    run = harvest(WithBlurbs(ITEMS[:500], page_size=50))
    assert run.recall >= 0.99
    assert sum(values["q"].startswith("blurb") for values in run.engine.sent) < 10


def test_a_term_that_only_comes_with_an_exhausted_one_is_not_asked_for():
    extra = [["new", "york"] if item.number % 5 == 0 else [] for item in ITEMS]
    items = [replace(i, words=[*more, *i.words[:20]]) for i, more in zip(ITEMS, extra, strict=True)]
    run = harvest(Engine(items, page_size=50), target=0.9)
    pages = [sum(values["q"] == word for values in run.engine.sent) for word in ("new", "york")]
    assert min(pages) <= 1 < max(pages)


def test_chinese_text_is_searched_by_character():
    assert harvest(Engine(corpus(800, chinese=True), page_size=50)).recall >= 0.99


@pytest.mark.parametrize(
    "engine",
    [
        {"controls": ("make", "colour", "price", "year"), "lists_all": True, "cap": 100},
        {"controls": ("q", "date"), "lists_all": True, "cap": 100},
        {"controls": ("year", "make"), "cap": 100},
        {"controls": ("price", "make"), "lists_all": True, "refuses_above": 100},
        {"controls": ("q", "one_colour", "archived"), "lists_all": True},
        {"controls": ("q", "sort"), "lists_all": True, "cap": 1000, "totals": "exact"},
        {"controls": ("year_box",)},
    ],
    ids=str,
)
def test_structured_forms_give_every_record(engine):
    run = harvest(Engine(ITEMS, page_size=20, ranking="static", **engine))
    assert run.recall == 1
    assert run.engine.requests <= 3.5 * run.engine.floor


def test_records_without_a_price_are_not_lost_between_price_ranges():
    items = corpus(1000, unpriced=0.1)
    engine = Engine(items, ("price", "make", "colour"), lists_all=True, cap=100, page_size=100)
    assert harvest(engine).recall == 1


def test_a_control_that_changes_nothing_is_not_crossed_with_the_others():
    controls = ("inert", "make", "colour")
    engine = Engine(ITEMS, controls, lists_all=True, cap=200, page_size=200, ranking="static")
    assert harvest(engine).recall == 1
    assert sum(values["view"] != "Any" for values in engine.sent) <= 6


@pytest.mark.parametrize("past_the_end", ["empty", "last", "first", "error"])
def test_a_query_ends_whatever_lies_past_its_last_page(past_the_end):
    run = harvest(Engine(ITEMS[:300], lists_all=True, past_the_end=past_the_end), budget=2000)
    assert run.recall == 1
    assert run.planner.step is None


def test_a_silent_cap_is_detected_and_a_round_size_is_not_taken_for_one():
    capped = harvest(Engine(ITEMS, operators=BOOLEAN, cap=100, page_size=100))
    whole = harvest(Engine(ITEMS[:1000], operators=BOOLEAN, page_size=100))
    assert capped.planner.traits()["cap"] == 100
    assert whole.planner.traits()["cap"] is None


def test_it_stops_at_the_target_coverage_and_says_so():
    run = harvest(Engine(ITEMS, page_size=20), target=0.8)
    assert 0.8 <= run.recall < 0.99
    assert "target" in run.planner.stop_reason
    estimate = run.planner.estimate()
    assert estimate.low <= len(ITEMS) <= estimate.high


def test_a_form_that_answers_nothing_makes_no_contact():
    run = harvest(Engine(ITEMS, least_length=99))
    assert run.planner.contact is None
    assert run.engine.requests < 20


def resumed(run):
    """A new planner that knows only what would have been stored."""
    ledger = Ledger()
    ledger.restore(Result.from_data(r.to_data()) for r in run.planner.ledger.results.values())
    for identity in run.found:
        ledger.hold(identity)
    planner = Planner(run.engine.interface, ledger)
    planner.state.findings.add(run.found.values())
    planner.probe(())
    planner.harvest()
    return Run(run.engine, planner, run.found)


@pytest.mark.parametrize(
    "engine",
    [
        {"operators": BOOLEAN, "cap": 100, "page_size": 100},
        {"controls": ("make", "price"), "lists_all": True, "cap": 100, "page_size": 100},
        {"page_size": 100},
    ],
    ids=str,
)
@pytest.mark.parametrize("stop_at", [8, 15, 22])
def test_a_plan_resumes_from_its_ledger_for_little_more(engine, stop_at):
    whole = harvest(Engine(ITEMS, **engine))
    run = resumed(harvest(Engine(ITEMS, **engine), budget=stop_at)).drive()
    assert run.recall >= 0.99
    assert run.engine.requests <= 1.6 * whole.engine.requests


@pytest.mark.parametrize("engine", [{"lists_all": True}, {"operators": BOOLEAN}], ids=str)
def test_only_records_that_a_finished_query_lacks_are_gone(engine):
    before = harvest(Engine(ITEMS[:400], page_size=50, **engine))
    run = harvest(Engine(ITEMS[3:400], page_size=50, **engine))
    stored = [Stored(identity, record.title) for identity, record in before.found.items()]
    missing = [record for record in stored if record.identity not in run.found]
    run.planner.recheck(missing, [record for record in stored if record not in missing][:4])
    assert sorted(run.drive().planner.state.gone) == ["0", "1", "2"]


def test_a_record_that_a_pass_merely_missed_is_not_gone():
    run = harvest(Engine(ITEMS[:600], page_size=20), target=0.6)
    records = [run.engine._record(item) for item in ITEMS[:600]]
    missing = [Stored(r.identity, r.title) for r in records if r.identity not in run.found]
    present = [Stored(r.identity, r.title) for r in records if r.identity in run.found]
    run.planner.recheck(missing[:20], present[:4])
    assert missing
    assert run.drive().planner.state.gone == []


def test_new_records_cost_a_few_pages_where_the_site_sorts_by_date():
    items = sorted(ITEMS, key=lambda item: item.listed)
    engine = Engine(items, ("q", "sort"), lists_all=True, page_size=20)
    run = Run(engine, Planner(engine.interface))
    run.planner.probe(site_words(engine))
    run.drive()
    for item in items[:-30]:
        run.planner.ledger.hold(str(item.number))
    run.planner.harvest_new([])
    run.drive()
    assert {str(item.number) for item in items[-30:]} <= set(run.found)
    assert engine.requests <= 6
