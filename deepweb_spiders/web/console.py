"""What the console's pages share."""

from __future__ import annotations

import threading
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from deepweb_spiders.child import Command
from deepweb_spiders.store.open import open_store
from deepweb_spiders.web.workbench import Workbench


class Console:
    def __init__(self, store_address: str, templates_folder: Path) -> None:
        self.store = open_store(store_address)
        self.store_address = store_address
        self.templates_folder = templates_folder
        self.workbench = Workbench()
        self.starting = threading.Lock()
        self.harvests: dict[str, Command] = {}  # the latest of each site

    def close(self) -> None:
        for harvest in self.harvests.values():
            harvest.stop()
        for harvest in self.harvests.values():
            harvest.close()
        self.store.close()


def _console(request: Request) -> Console:
    console: Console = request.app.state.console
    return console


UsedConsole = Annotated[Console, Depends(_console)]
