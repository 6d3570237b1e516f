"""deepweb serve: the web console."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from deepweb_spiders.cli.options import DEFAULT_STORE, StoreOption
from deepweb_spiders.errors import MissingExtra


def command(
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8765,
    host: Annotated[str, Option(help="Anything but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="DEEPWEB_TOKEN", help="Made up and printed if one is needed.")
    ] = None,
    templates: Annotated[Path, Option(help="Where the workbench saves.")] = Path("templates"),
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Open the web console: harvest, browse, search and write templates."""
    if not all(map(find_spec, ("fastapi", "uvicorn", "python_multipart"))):
        raise MissingExtra("the console needs FastAPI and Uvicorn", "web")
    from deepweb_spiders.web.server import serve

    serve(store, host, port, token, templates)
