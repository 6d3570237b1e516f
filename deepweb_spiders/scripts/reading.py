"""Running one PAGE of a script on a page."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from deepweb_spiders.errors import InputError
from deepweb_spiders.page.page import Page
from deepweb_spiders.scripts.facts import (
    AWAITED,
    PARENT,
    Action,
    Fact,
    Reading,
    Relation,
    Step,
    is_open,
)
from deepweb_spiders.scripts.identity import keyholder, sighting_of, unkeyed_id
from deepweb_spiders.scripts.model import NEAREST, SAVE, Call, Function, Script
from deepweb_spiders.scripts.moves import Move, Moves, Refusal, move_of
from deepweb_spiders.scripts.nodes import Frame
from deepweb_spiders.scripts.steps import next_steps, step_of


def read_page(
    script: Script, step: Step, page: Page, functions: Mapping[str, Function] | None = None
) -> Reading:
    return _PageReader(script, step, page, functions or {}).read()


def locate(script: Script, action: Action, page: Page, in_browser: bool) -> Move | None:
    """An action's move on a fresh copy of its page."""
    event = script.events[action.event]
    frame = Frame.of_page(page, script.pages[action.page])
    for row in action.rows:
        scope = next(s for s in frame.scope.scopes if any(event in t.events for t in s.walk()))
        found = next((inner for inner in frame.inner(scope) if inner.rows[-1] == row), None)
        if found is None:
            return None
        frame = found
    return move_of(frame, event, in_browser, script.form_model)


@dataclass
class _PageReader:
    script: Script
    step: Step
    page: Page
    functions: Mapping[str, Function]
    reading: Reading = field(default_factory=lambda: Reading("", [], []))

    def read(self) -> Reading:
        script, reading = self.script, self.reading
        inherited = {name: PARENT + name for name in sorted(script.needs[self.step.page])}
        frame = Frame.of_page(self.page, script.pages[self.step.page])
        facts = self._facts(frame, inherited) if self._run_bodedlets(frame) else []
        if moves := self._moves(frame, is_next=True):
            facts += next_steps(script, self.step, frame, moves, inherited, reading.object, facts)
        for fact in facts:
            (reading.open if is_open(fact) else reading.settled).append(fact)
        return reading

    def _run_bodedlets(self, frame: Frame) -> bool:
        for bodedlet in frame.scope.bodedlets:
            if bodedlet.code == SAVE and SAVE not in self.functions:
                continue  # objects are always saved
            call = Call(self.page.url, dict(frame.texts), bodedlet.value)
            answer = self.functions[bodedlet.code](call)
            if answer is False:
                return False
            for name, text in answer.items() if isinstance(answer, Mapping) else ():
                if all(variable.name != name for variable in frame.scope.variables):
                    raise InputError(
                        f"{bodedlet.place}: {name!r} is not a VAR of {frame.scope.name}"
                    )
                frame.texts.pop(name, None)
                if text is not None and text not in ("", []):
                    frame.texts[name] = [*map(str, text)] if isinstance(text, list) else str(text)
        return True

    def _moves(self, frame: Frame, is_next: bool) -> Moves:
        moves: Moves = []
        in_browser = self.script.pages[self.step.page].in_browser
        called = {bodedlet.value for bodedlet in frame.scope.bodedlets}
        for event in frame.scope.events:
            if event.is_next == is_next and (not event.waits or event.name in called):
                move = move_of(frame, event, in_browser, self.script.form_model)
                if move is not None:
                    self.reading.matched.add(event.path)
                if isinstance(move, Refusal):
                    self.reading.refusals[event.path] = move.reason
                elif move is not None:
                    moves.append((event, move))
        return moves

    def _facts(self, frame: Frame, outer: dict[str, str]) -> list[Fact]:
        script, scope, moves = self.script, frame.scope, self._moves(frame, is_next=False)
        self.reading.matched.add(scope.path)
        self.reading.matched.update(f"{scope.path}/{name}" for name in frame.texts)
        sighting = sighting_of(script, self.step, frame, moves) if scope.class_name else None
        if sighting is None:
            return self._inner_facts(frame, moves, outer)
        holder = None if sighting.id else keyholder(script, self.step, scope, moves)
        if holder:
            sighting.id = f"{AWAITED}{len(frame.rows)}"
            moves.remove(holder)
        else:
            sighting.id = sighting.id or unkeyed_id(script, self.step, frame, moves, sighting)
            self.reading.object = self.reading.object if scope.selector else sighting.id
        facts: list[Fact] = [sighting]
        container = None if scope.parent is None else outer.get(scope.parent)
        if container and container != sighting.id:
            facts.append(Relation(container, sighting.id, scope.relation))
        parents = {**outer, NEAREST: sighting.id, scope.class_name or "": sighting.id}
        facts += self._inner_facts(frame, moves, parents)
        if not holder:
            return facts
        named = {name: parent for name, parent in outer.items() if name != NEAREST}
        step = step_of(script, self.step, frame, *holder, named)
        return [replace(step, awaited_class=script.class_of(scope).name, carried=facts)]

    def _inner_facts(self, frame: Frame, moves: Moves, parents: dict[str, str]) -> list[Fact]:
        facts: list[Fact] = [
            step_of(self.script, self.step, frame, event, move, parents) for event, move in moves
        ]
        for scope in frame.scope.scopes:
            for row in frame.inner(scope):
                if self._run_bodedlets(row):
                    facts += self._facts(row, parents)
        return facts
