"""The steps that a page's EVENTs lead to, NEXT among them."""

from __future__ import annotations

import re

from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.scripts.facts import Action, Fact, Sighting, Step, linked_id
from deepweb_spiders.scripts.model import Event, Scope, Script
from deepweb_spiders.scripts.moves import Follow, Move, Moves
from deepweb_spiders.scripts.nodes import Frame

MAX_BARREN_PAGES = 25  # NEXT pages in a row that give nothing new
_DIGITS = re.compile(r"\d+")


def step_of(
    script: Script, here: Step, frame: Frame, event: Event, move: Move, parents: dict[str, str]
) -> Step:
    target = script.pages[event.page]
    needed = {name: parents[name] for name in sorted(script.needs[target.name] & parents.keys())}
    if isinstance(move, Follow):
        step = Step(target.name, move.url, parents=needed)
    else:
        step = Step(target.name, here.url, _route(script, here, frame, event), needed)
    if target.class_name and (
        frame.scope.class_name == target.class_name or script.lacks_key(target)
    ):
        step.subject = parents.get(target.class_name, "")
        step.is_part = bool(step.subject) and not _tells_its_object(script, step, target)
    return step


def next_steps(
    script: Script,
    here: Step,
    frame: Frame,
    moves: Moves,
    parents: dict[str, str],
    page_object: str,
    facts: list[Fact],
) -> list[Step]:
    # Past the last page, sites repeat a page or show empty ones, with a NEXT link on each.
    gave = digest([_gist(fact, frame.scope) for fact in facts])
    words = digest(_DIGITS.sub("", visible_text(frame.page.root)))
    gave_before, words_before, repeats = here.before or ("", "", 0)
    repeats = repeats + 1 if gave == gave_before else 0
    if repeats and (words == words_before or repeats >= MAX_BARREN_PAGES):
        return []
    own_values = digest(facts[0].fields) if page_object and isinstance(facts[0], Sighting) else ""
    steps = []
    for event, move in moves:
        step = step_of(script, here, frame, event, move, parents)
        # After a search by POST, one address may serve the next page of every search.
        if here.route and not script.events[here.route[-1].event].has_secret:
            step.url, step.route = here.url, _route(script, here, frame, event)
        step.subject, step.is_part, step.before = page_object, here.is_part, (gave, words, repeats)
        step.subject_values = "" if event.continues or here.is_part else own_values
        steps.append(step)
    return steps


def _tells_its_object(script: Script, step: Step, target: Scope) -> bool:
    definition = script.class_of(target)
    if definition.key:
        return script.reads_key(target)
    return not step.route and step.subject == linked_id(definition.name, step.url)


def _route(script: Script, here: Step, frame: Frame, event: Event) -> tuple[Action, ...]:
    action, route = Action(here.page, frame.rows, script.events.index(event)), here.route
    if event.is_next and route and route[-1]._replace(times=1) == action:
        return (*route[:-1], action._replace(times=route[-1].times + 1))
    return (*route, action)


def _gist(fact: Fact, page: Scope) -> object:
    """What a fact says apart from the page's own address."""
    if isinstance(fact, Step):
        where = fact.route[-1].rows if fact.route else fact.url
        return [fact.page, where, [_gist(inner, page) for inner in fact.carried]]
    if isinstance(fact, Sighting):
        return [fact.fields, fact.rule != page.path and fact.link]
    return None
