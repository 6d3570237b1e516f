"""Why a fetch gave no page."""

from __future__ import annotations

from deepweb_spiders.errors import DeepwebError
from deepweb_spiders.page.page import Page


class FetchFailed(DeepwebError):
    def __init__(
        self, reason: str, url: str = "", page: Page | None = None, *, by_redirect: bool = False
    ) -> None:
        super().__init__(reason)
        self.url, self.by_redirect = url, by_redirect
        self.page = page  # the error page of a 4xx or 5xx
        self.status = page.status if page else None


class Interrupted(FetchFailed):
    """The connection broke or the answer never began, so another try may work."""


class NotConnected(FetchFailed):
    """The request never reached the host."""


class Refused(FetchFailed):
    """The gate would not send the request."""


class ForbiddenByRobots(Refused):
    pass


class JobStopped(BaseException):
    """The job ends here and the task stays queued. Like a cancellation, it is no `Exception`."""


class BudgetSpent(JobStopped):
    pass


class WorkerStopping(JobStopped):
    pass
