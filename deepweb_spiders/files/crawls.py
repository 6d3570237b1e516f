"""Anybody's crawl: lists of addresses and WARC files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson

from deepweb_spiders.coverage.addresses import address_key
from deepweb_spiders.coverage.holdings import Holdings
from deepweb_spiders.coverage.reading import embedded_resources
from deepweb_spiders.errors import InputError, LimitError
from deepweb_spiders.files.pages import is_warc
from deepweb_spiders.files.seeds import read_seeds
from deepweb_spiders.files.text import read_text
