"""The errors that users can cause or meet. Each message is one line that names the cause."""


class DeepwebError(Exception):
    """The root of every error that is shown without a traceback."""


class InputError(DeepwebError):
    """An argument or a file that cannot be used."""


class LimitError(DeepwebError):
    """Input past one of the limits in `limits.py`."""


class StoreError(DeepwebError):
    """A store that cannot be opened, read or written."""


class StoreUnavailable(StoreError):
    """A store that is down or locked for now, so the same call may work later."""


class MissingExtra(DeepwebError):
    """A feature whose optional packages are not installed."""

    def __init__(self, need: str, extra: str) -> None:
        super().__init__(f"{need}: run `pip install '.[{extra}]'` in the project's folder")
