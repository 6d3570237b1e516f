"""The classes that scripts have filled, and each object with its relations."""

from __future__ import annotations

from fastapi import APIRouter, HTTPException, Request, Response

from deepweb_spiders.store.objects import count_objects, read_object, stored_model
from deepweb_spiders.web.console import UsedConsole
from deepweb_spiders.web.rendering import render

router = APIRouter()


@router.get("/objects")
def classes(request: Request, console: UsedConsole) -> Response:
    model = stored_model(console.store)
    counts = {name: count_objects(console.store, name) for name in model.classes}
    return render(request, "classes", model=model, counts=counts)


@router.get("/objects/{key:path}")
def one_object(request: Request, console: UsedConsole, key: str) -> Response:
    if not (view := read_object(console.store, key)):
        raise HTTPException(404, "There is no such object in this store.")
    return render(request, "object", object=view.document, related=view.related)
