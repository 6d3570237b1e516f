"""Each subject's unified form, with merged results and their sources."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import orjson
from fastapi import APIRouter, Form, HTTPException, Query, Request, Response

from deepweb_spiders.child import Command, harvest_options
from deepweb_spiders.errors import InputError
from deepweb_spiders.web.console import Console, UsedConsole
from deepweb_spiders.web.rendering import changed_address, go_to, render

if TYPE_CHECKING:
    from deepweb_spiders.integrate.schema.model import Subject
    from deepweb_spiders.store.searching import Search

PAGE_SIZE = 50
_MOST_PRINTED_BYTES = 200_000_000
router = APIRouter(prefix="/subjects")


class Answer(NamedTuple):
    entities: list[dict[str, Any]]
    reports: list[dict[str, Any]]


@router.get("")
def subjects(request: Request, console: UsedConsole) -> Response:
    from deepweb_spiders.store.subjects import current_subjects

    return render(request, "subjects", subjects=current_subjects(console.store))


@router.get("/{name}")
def subject(
    request: Request,
    console: UsedConsole,
    name: str,
    live: bool = False,
    page: Annotated[int, Query(ge=1, le=10**9)] = 1,
) -> Response:
    from deepweb_spiders.integrate.search.answers import shown_columns
    from deepweb_spiders.store.searching import Search

    found = _named(console, name)
    conditions = list(_conditions(found, request.query_params))
    command = console.commands.get(("search", _key(found, conditions))) if live else None
    # Asked first: one that ends in between must not be shown as ended but without its answer.
    state = command.state if command else None
    answer, columns, problem = None, [], ""
    try:
        search = Search(console.store, found, conditions)
    except InputError as error:
        problem = str(error)
    else:
        if conditions:
            answer = _live_answer(search, command) if command else _stored_answer(search)
            columns = shown_columns(found, search.wishes, answer.entities)
    titles = console.store.find("interfaces", {"_id": {"$in": list(found.sources)}})
    return render(
        request,
        "subject",
        400 if problem else 200,
        subject=found,
        titles={source["_id"]: source.get("title") or source["site"] for source in titles},
        answer=answer,
        columns=columns,
        problem=command.failure() if command and state == "failed" else problem,
        state=state,
        page=page,
        page_size=PAGE_SIZE,
    )


@router.post("/{name}/ask")
def ask(
    request: Request, console: UsedConsole, name: str, delay: Annotated[float | None, Form()] = None
) -> Response:
    found = _named(console, name)
    conditions = list(_conditions(found, request.query_params))
    options = ["--events", *harvest_options(delay, None)]
    console.start("search", _key(found, conditions), [*options, "--", found.name, *conditions])
    return go_to(changed_address(request, _page_of(request), live="1", page=None))


@router.post("/{name}/stop")
def stop(request: Request, console: UsedConsole, name: str) -> Response:
    found = _named(console, name)
    console.stop("search", _key(found, list(_conditions(found, request.query_params))))
    return go_to(changed_address(request, _page_of(request)))


def _page_of(request: Request) -> str:
    return changed_address(request).partition("?")[0].rpartition("/")[0]


def _named(console: Console, name: str) -> Subject:
    from deepweb_spiders.store.subjects import subject_named

    try:
        return subject_named(console.store, name)
    except InputError:
        raise HTTPException(404, "There is no such subject in this store.") from None


def _conditions(found: Subject, asked: Mapping[str, str]) -> Iterator[str]:
    """The filled form as the conditions that `deepweb search` takes."""
    for name in dict.fromkeys(["keywords", *(field.name for field in found.fields)]):
        text, low, high = (asked.get(f"{part}.{name}", "").strip() for part in ("is", "from", "to"))
        if text or low or high:
            yield f"{name}={text or f'{low}..{high}'}".replace("\0", "")


def _key(found: Subject, conditions: list[str]) -> str:
    return " ".join([found.name, *conditions])


def _stored_answer(search: Search) -> Answer:
    search.answer_offline()
    return Answer(search.entities(), list(map(asdict, search.reports.values())))


def _live_answer(search: Search, command: Command) -> Answer:
    """What the command has printed so far, merged."""
    from deepweb_spiders.integrate.rows import Row

    reports = {key: asdict(report) for key, report in search.reports.items()}
    for event in _events(command):
        if (kind := event.pop("event")) == "source":
            reports[event["source"]] = event
        elif kind == "record" and event["source"] in reports:
            search.keep(Row(**event))
            reports[event["source"]]["matches"] += 1
    return Answer(search.entities(), list(reports.values()))


def _events(command: Command) -> Iterator[dict[str, Any]]:
    for line in command.printed(_MOST_PRINTED_BYTES).split("\n"):
        if line.startswith('{"event"'):
            with suppress(orjson.JSONDecodeError):  # the last line may be half written
                yield orjson.loads(line)
