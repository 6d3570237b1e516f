"""What the console's pages share."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from deepweb_spiders.child import Command
from deepweb_spiders.errors import InputError
from deepweb_spiders.store.open import open_store
from deepweb_spiders.web.workbench import Workbench

MAX_RUNNING = 8


class Console:
    def __init__(self, store_address: str, templates_folder: Path) -> None:
        self.store = open_store(store_address)
        self.redis_url = os.environ.get("REDIS_URL") or None
        self.templates_folder = templates_folder
        self.workbench = Workbench()
        # The latest run of each subcommand on each thing. Replaced, never changed, so that pages
        # can read it while another thread starts a command.
        self.commands: dict[tuple[str, str], Command] = {}
        self._store_address = store_address
        self._starting = threading.Lock()

    def start(self, subcommand: str, target: str, arguments: Sequence[str]) -> None:
        with self._starting:
            others = dict(self.commands)
            earlier = others.pop((subcommand, target), None)
            if earlier and earlier.running:
                raise InputError(f"this {subcommand} is running already")
            if sum(command.running for command in others.values()) >= MAX_RUNNING:
                raise InputError(f"{MAX_RUNNING} crawls are running: wait for one, or stop it")
            started = Command([subcommand, *arguments], self._store_address)
            self.commands = {**others, (subcommand, target): started}
        if earlier:
            earlier.close()

    def stop(self, subcommand: str, target: str) -> None:
        if command := self.commands.get((subcommand, target)):
            command.stop()

    def close(self) -> None:
        for command in self.commands.values():
            command.stop()
        for command in self.commands.values():
            command.close()
        self.store.close()


def _console(request: Request) -> Console:
    console: Console = request.app.state.console
    return console


UsedConsole = Annotated[Console, Depends(_console)]
