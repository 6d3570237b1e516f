"""`deepweb integrate`."""

from typing import Annotated

from typer import Argument, Option

from deepweb_spiders.cli.options import (
    DEFAULT_STORE,
    DelayOption,
    EncodingOption,
    JsonOption,
    SettingsOption,
    StoreOption,
)
from deepweb_spiders.cli.output import print_json
from deepweb_spiders.errors import InputError

Repeated = list[str] | None


def command(
    inputs: Annotated[
        Repeated,
        Argument(
            metavar="[INPUT]...", help="Addresses, HTML and WARC files, instead of the store."
        ),
    ] = None,
    domain: Annotated[
        str | None, Option(metavar="NAME", help="All the sources are of this one subject.")
    ] = None,
    subject: Annotated[
        Repeated,
        Option(metavar="NAME=WORD,WORD", help="A subject of your own, known by a few probe words."),
    ] = None,
    move: Annotated[
        Repeated, Option(metavar="SOURCE=SUBJECT", help="Put a source into a subject.")
    ] = None,
    match: Annotated[
        Repeated,
        Option(
            metavar="SOURCE:OWN=ATTRIBUTE",
            help="Match a source's own caption, control or column to an attribute.",
        ),
    ] = None,
    rename: Annotated[Repeated, Option(metavar="OLD=NEW", help="Rename a subject.")] = None,
    forget: Annotated[
        Repeated, Option(metavar="NAME", help="Drop your corrections of a subject or a source.")
    ] = None,
    offline: Annotated[
        bool, Option("--offline", help="Look for probe words in the store alone, and send nothing.")
    ] = False,
    delay: DelayOption = None,
    settings: SettingsOption = None,
    store: StoreOption = DEFAULT_STORE,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Group search forms by subject, and build one interface for each."""
    from deepweb_spiders.cli import integrating
    from deepweb_spiders.cli.asking import Manners

    probes = dict(map(integrating.probe_words, subject or ()))
    if not inputs:
        said = integrating.Said(domain, probes, move or [], match or [], rename or [], forget or [])
        subjects = integrating.subjects_in_store(
            store, said, None if offline else Manners(delay, None, settings)
        )
    elif move or match or rename or forget:
        raise InputError("corrections are kept in the store, so they cannot go with an INPUT")
    else:
        subjects = integrating.subjects_of_pages(inputs, encoding, domain, probes)
    for found in subjects:
        if json:
            print_json(found.to_data())
        else:
            integrating.print_subject(found)
