"""The workbench: open pages, pick values, learn a template or draft a script, and save it."""

from __future__ import annotations

import re
from datetime import UTC, datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Request, Response, UploadFile
from fastapi.responses import HTMLResponse

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.pages import UNKNOWN_ORIGIN
from deepweb_spiders.files.replace import replacing
from deepweb_spiders.files.scripts import script_from_text
from deepweb_spiders.files.templates import template_from_text
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.urls import seed_address, site_of
from deepweb_spiders.spiders.inputs import pages_of
from deepweb_spiders.web import preview
from deepweb_spiders.web.console import Console, UsedConsole
from deepweb_spiders.web.rendering import go_to, render
from deepweb_spiders.web.workbench import OpenPage, Pick

_FILE_NAME = re.compile(r"\w[\w.-]{0,59}")
Typed = Annotated[str, Form()]
Column = Annotated[list[str], Form(default_factory=list)]
router = APIRouter(prefix="/workbench")


@router.get("")
def workbench(request: Request, console: UsedConsole, page: int = 0) -> Response:
    return _shown(request, console, page)


def _shown(
    request: Request,
    console: Console,
    number: int,
    problem: InputError | None = None,
    saved: str = "",
) -> Response:
    bench, readings = console.workbench, {}
    number = number if number in bench.pages else next(iter(bench.pages), 0)
    try:
        readings = bench.readings() if bench.template else {}
    except InputError as error:
        problem = problem or error
    site = site_of(bench.pages[number].page.url) if number else ""
    return render(
        request,
        "workbench",
        400 if problem else 200,
        bench=bench,
        number=number,
        readings=readings,
        problem=problem,
        saved=saved,
        file_name=re.sub(r"[^\w.-]", "-", site)[:60],
    )


def _opened(console: Console, number: int) -> OpenPage:
    if number not in console.workbench.pages:
        raise HTTPException(404, "That page is no longer open in the workbench.")
    return console.workbench.pages[number]


@router.post("/open")
def open_page(
    request: Request, console: UsedConsole, address: Typed = "", file: UploadFile | None = None
) -> Response:
    try:
        if file and file.filename:
            url = seed_address(address) if address.strip() else UNKNOWN_ORIGIN + file.filename
            page = Page.from_bytes(url, file.file.read(), fetched_at=datetime.now(UTC))
        elif address.strip():
            # With its scheme it is an address, and never a file of the console's machine.
            (page,) = pages_of([seed_address(address)])
        else:
            raise InputError("give a page's address, or choose a saved page")
        return go_to(f"/workbench?page={console.workbench.open(page)}")
    except InputError as error:
        return _shown(request, console, 0, error)


@router.get("/{number}/preview")
def show_preview(console: UsedConsole, number: int) -> Response:
    html = preview.preview(_opened(console, number).page)
    return HTMLResponse(html, headers={"Content-Security-Policy": preview.POLICY})


@router.post("/{number}/close")
def close_page(console: UsedConsole, number: int) -> Response:
    console.workbench.pages.pop(number, None)
    if not console.workbench.pages:
        console.workbench.template = console.workbench.script = ""
    return go_to("/workbench")


@router.post("/{number}/picks")
def use_picks(
    request: Request,
    console: UsedConsole,
    number: int,
    name: Column,
    value: Column,
    element: Column,
    action: Annotated[Literal["keep", "learn", "draft"], Form()],
) -> Response:
    picks: dict[str, Pick] = {}
    for row, (typed_name, lines, clicked) in enumerate(zip(name, value, element, strict=False), 1):
        if texts := [line.strip() for line in lines.splitlines() if line.strip()]:
            label = typed_name.strip() or f"field{row}"
            picks[label] = Pick(picks[label].texts + texts if label in picks else texts, clicked)
    _opened(console, number).picks = picks
    try:
        if action == "learn":
            console.workbench.learn()
        elif action == "draft":
            console.workbench.draft(number)
    except InputError as error:
        return _shown(request, console, number, error)
    return (
        Response(status_code=204)
        if action == "keep"
        else go_to(f"/workbench?page={number}#{action}")
    )


@router.post("/{number}/template")
def use_template(
    request: Request,
    console: UsedConsole,
    number: int,
    text: Typed = "",
    name: Typed = "",
    action: Typed = "",
    replace: Typed = "",
) -> Response:
    console.workbench.template = text = text.replace("\r\n", "\n")
    try:
        template_from_text(text)
        if action != "save":
            return go_to(f"/workbench?page={number}#learn")
        path = _save(console, f"{name.strip().removesuffix('.yaml')}.yaml", text, bool(replace))
    except InputError as error:
        return _shown(request, console, number, error)
    return _shown(request, console, number, saved=f"Saved {path}")


@router.post("/{number}/script")
def save_script(
    request: Request,
    console: UsedConsole,
    number: int,
    text: Typed = "",
    name: Typed = "",
    replace: Typed = "",
) -> Response:
    console.workbench.script = text = text.replace("\r\n", "\n")
    try:
        script_from_text(text)
        # Not .xml, which the video spider would take for one of the folder's templates.
        path = _save(console, f"{name.strip().removesuffix('.boded')}.boded", text, bool(replace))
    except InputError as error:
        return _shown(request, console, number, error)
    return _shown(request, console, number, saved=f"Saved {path}. Run it: deepweb run {path}")


def _save(console: Console, name: str, text: str, replace: bool) -> str:
    if not _FILE_NAME.fullmatch(name.rpartition(".")[0]):
        raise InputError("a file name takes up to 60 letters, digits, dots, - and _")
    path = console.templates_folder / name
    if path.exists() and not replace:
        raise InputError(f"{path} exists: choose another name, or tick Replace")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path.parent}: {error.strerror}") from None
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
    return str(path)
