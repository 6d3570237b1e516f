"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

DEFAULT_STORE = "deepweb.db"

StoreOption = Annotated[
    str,
    Option("--store", envvar="DEEPWEB_STORE", help="A SQLite file or mongodb://host/database."),
]
JsonOption = Annotated[bool, Option("--json", help="Print JSON Lines instead of a table.")]
EncodingOption = Annotated[str | None, Option("--encoding", help="The encoding of input files.")]
OutputOption = Annotated[
    Path | None, Option("--output", "-o", help="Write the rows here; the extension is the format.")
]
DelayOption = Annotated[
    float | None,
    Option("--delay", min=0, help="Seconds between requests to a host; 0 turns pacing off."),
]
MaxRequestsOption = Annotated[
    int | None, Option("--max-requests", min=1, help="The most requests to send to each site.")
]
SettingsOption = Annotated[
    list[str] | None, Option("--set", "-s", metavar="NAME=VALUE", help="A Scrapy setting.")
]
SeedsArgument = Annotated[
    list[str] | None, Argument(metavar="[URL]...", help="The addresses of the sites.")
]
SeedsOption = Annotated[Path | None, Option("--seeds", help="A file with an address on each line.")]
DepthOption = Annotated[
    int | None, Option("--depth", min=0, help="How many links deep to look for forms. [default: 3]")
]
PagesOption = Annotated[
    int | None, Option("--pages", min=1, help="The most pages to look at on a site. [default: 60]")
]
RedisOption = Annotated[
    str | None, Option("--redis", envvar="REDIS_URL", help="The Redis that the workers share.")
]
