"""`deepweb search`."""

from typing import Annotated

from typer import Argument, Option

from deepweb_spiders.cli.options import (
    DEFAULT_STORE,
    DelayOption,
    JsonOption,
    MaxRequestsOption,
    SettingsOption,
    StoreOption,
)

DEFAULT_REQUESTS = 300


def command(
    subject: Annotated[str, Argument(help="A subject that `deepweb integrate` lists.")],
    conditions: Annotated[
        list[str] | None,
        Argument(
            help="Such as title=river, price=10..30, 'year>2000', 'genre=art|travel' or words."
        ),
    ] = None,
    top: Annotated[int | None, Option(min=1, help="Show only the best N.", metavar="N")] = None,
    sort: Annotated[
        str | None, Option(help="Rank by this attribute, or by -attribute for descending.")
    ] = None,
    offline: Annotated[bool, Option("--offline", help="Answer from the store alone.")] = False,
    every: Annotated[
        bool, Option("--all", help="Ask every source, whatever its summary says.")
    ] = False,
    timeout: Annotated[
        float, Option(min=0.1, max=3600, help="Give up a source after so many silent seconds.")
    ] = 15,
    json: JsonOption = False,
    events: Annotated[
        bool,
        Option("--events", help="Print records, sources and entities as JSON Lines, as they come."),
    ] = False,
    store: StoreOption = DEFAULT_STORE,
    delay: DelayOption = None,
    max_requests: MaxRequestsOption = DEFAULT_REQUESTS,
    settings: SettingsOption = None,
) -> None:
    """Ask the sources of a subject one question, and merge their answers."""
    from deepweb_spiders.cli.asking import Manners
    from deepweb_spiders.cli.searching import Display, ask_sources, conclude
    from deepweb_spiders.errors import InputError
    from deepweb_spiders.store.open import open_store
    from deepweb_spiders.store.searching import Search
    from deepweb_spiders.store.subjects import subject_named

    with open_store(store, create=False) as opened:
        search = Search(opened, subject_named(opened, subject), conditions or [], sort)
        if not (search.wishes or offline):
            names = ", ".join(field.name for field in search.subject.fields[:10])
            raise InputError(f"give something to search for, as NAME=VALUE with one of {names}")
        display = Display(search, "events" if events else "json" if json else "table", not offline)
        was_interrupted = False
        if offline:
            search.answer_offline()
        else:
            was_interrupted = ask_sources(
                search, every, timeout, Manners(delay, max_requests, settings)
            )
        display.show_answer(top)
        conclude(search, was_interrupted)
