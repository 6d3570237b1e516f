"""`scrapy crawl`, with the errors, progress and outputs of the `deepweb` commands."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from scrapy import Spider
from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess

from deepweb_spiders.cli.crawling import crawl_and_report
from deepweb_spiders.cli.output import printable
from deepweb_spiders.errors import DeepwebError


class Command(crawl.Command):
    requires_project = False  # this command is found only through the project's settings

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-o",
            "--output",
            "-O",
            "--overwrite-output",
            dest="outputs",
            metavar="FILE",
            type=Path,
            action="append",
            default=[],
            help="write the distinct rows to FILE at the end; its extension is the format",
        )
        # Scrapy's feeds would write a row for each page.
        parser.set_defaults(output=None, overwrite_output=None)

    def _run_crawler(self, spidercls: type[Spider] | str, opts: argparse.Namespace) -> None:
        assert isinstance(self.crawler_process, AsyncCrawlerProcess)
        try:
            crawl_and_report(self.crawler_process, spidercls, opts.spargs, opts.outputs)
        except DeepwebError as error:
            sys.exit(f"scrapy crawl: {printable(error)}")
