"""Calls to the store and the frontier: off the event loop, and patient through an outage."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from deepweb_spiders.errors import StoreError, StoreUnavailable

logger = logging.getLogger(__name__)
T = TypeVar("T")


class Backend:
    """Runs the calls to one database in order, on a thread of its own."""

    def __init__(self, patience: float) -> None:
        self.patience = patience
        self.outage = ""
        self._thread = ThreadPoolExecutor(1)

    async def call(self, function: Callable[[], T]) -> T:
        began = time.monotonic()
        while True:
            try:
                result = await asyncio.get_running_loop().run_in_executor(self._thread, function)
            except StoreUnavailable as error:
                if time.monotonic() - began >= self.patience:
                    raise StoreError(f"{error}: run this again to resume") from None
                if not self.outage:
                    logger.warning("%s: paused until that ends", error)
                self.outage = str(error)
                await asyncio.sleep(0.5)
            else:
                if self.outage:
                    logger.warning("the pause is over (%s)", self.outage)
                    self.outage = ""
                return result

    def close(self) -> None:
        self._thread.shutdown()


class Lease:
    """Whether this worker can be sure that its jobs are still its own."""

    def __init__(self) -> None:
        # By the wall clock, since the monotonic one stands still while a machine sleeps.
        self._sure_until = 0.0
        self._renewed = asyncio.Event()

    @property
    def is_sure(self) -> bool:
        return time.time() < self._sure_until

    def renew(self, until: float) -> None:
        self._sure_until = until
        self._renewed.set()

    async def confirm(self) -> None:
        while not self.is_sure:
            self._renewed.clear()
            await self._renewed.wait()
