"""Any collection as a table that sorts, filters and exports."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Annotated

from fastapi import APIRouter, Form, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.export import FORMATS, export
from deepweb_spiders.store.base import Document, Store
from deepweb_spiders.store.columns import rename_column
from deepweb_spiders.store.display import cell
from deepweb_spiders.store.schema import write_rank
from deepweb_spiders.store.views import as_shown, scraped_cells
from deepweb_spiders.web.console import UsedConsole
from deepweb_spiders.web.rendering import changed_address, go_to, render
from deepweb_spiders.web.table import Table, TablePage

_MOST_SOURCES = 500
_NOT_ROWS = frozenset(
    "columns wrappers classes scripts script_pages relations coverage samples subjects summaries "
    "corrections".split()
)
router = APIRouter()


@router.get("/data/{collection}")
def table(
    request: Request,
    console: UsedConsole,
    collection: str,
    page: Annotated[int, Query(ge=1, le=10**9)] = 1,
) -> Response:
    store, asked = console.store, dict(request.query_params)
    sources = _sources(store) if collection == "records" else []
    if sources and not asked.keys() & {"source", "site", "subject"}:
        # Sources have columns of their own, so one at a time reads best.
        return go_to(changed_address(request, source=sources[0]["_id"]))
    chosen, problem = Table(store, collection, asked), None
    try:
        rows = chosen.page(page)
    except InputError as error:
        rows, problem = TablePage(chosen.column_names([]), [], 0, False, None), error
    return render(
        request,
        "table",
        400 if problem else 200,
        collection=collection,
        collections=sorted(set(store.collections()) - _NOT_ROWS, key=_place),
        sources=sources,
        table=chosen,
        rows=rows,
        page=page,
        problem=problem,
        formats=FORMATS,
        cell=cell,
    )


def _place(collection: str) -> tuple[bool, int, str]:
    """Records first, then other rows, then what says how the crawls went."""
    return collection != "records", write_rank(collection), collection


def _sources(store: Store) -> list[Document]:
    """The sources that have records, the largest first."""
    keys = store.parts("records")
    known = store.find("interfaces", {"_id": {"$in": keys}}, sort=["-records"], limit=_MOST_SOURCES)
    return list(known) or [{"_id": key} for key in keys[:_MOST_SOURCES]]


@router.get("/data/{collection}/export")
def download(request: Request, console: UsedConsole, collection: str, format: str) -> Response:
    if format not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}")
    selection = Table(console.store, collection, request.query_params).selection()
    with TemporaryDirectory(prefix="deepweb-") as folder:
        path = Path(folder, f"{collection}.{format}")
        export(selection.documents, path, collection)
        # Once open, it outlives its folder, and nothing is left behind by a broken download.
        size, file = path.stat().st_size, path.open("rb")
    headers = {
        "Content-Disposition": f'attachment; filename="{path.name}"',
        "Content-Length": str(size),
    }
    return StreamingResponse(_pieces(file), 200, headers, "application/octet-stream")


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while piece := file.read(1 << 20):
            yield piece


@router.get("/data/{collection}/document")
def document(request: Request, console: UsedConsole, collection: str, key: str) -> Response:
    if not (stored := console.store.get(collection, key)):
        raise HTTPException(404, "There is no such document in this store.")
    (found,) = as_shown(console.store, collection, [stored])
    shown, typed = scraped_cells(found)
    return render(
        request, "document", collection=collection, document=found, shown=shown, typed=typed
    )


@router.post("/data/records/rename")
def rename(
    request: Request,
    console: UsedConsole,
    source: Annotated[str, Form()],
    old: Annotated[str, Form()] = "",
    new: Annotated[str, Form()] = "",
) -> Response:
    rename_column(console.store, source, old, new)
    return go_to(changed_address(request, "/data/records", source=source))
