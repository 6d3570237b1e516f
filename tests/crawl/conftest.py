import logging

import pytest

from deepweb_spiders.cli.crawling import run_crawl
from tests.support.walker import Walker


@pytest.fixture(autouse=True)
def _no_proxy_and_no_lasting_log_handlers(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setattr(logging.root, "handlers", list(logging.root.handlers))


@pytest.fixture
def crawl():
    """Runs a spider in this process, unpaced unless a test asks. Capitals name settings."""

    def run(seeds, spider=Walker, arguments=(), **options):
        settings = {"DEEPWEB_RETRY_SECONDS": 0.001}
        settings |= {name: options.pop(name) for name in list(options) if name.isupper()}
        pairs = [f"{name}={value}" for name, value in settings.items()]
        arguments = dict(arguments, start_urls=seeds)
        return run_crawl(spider, arguments, settings=pairs, **{"delay": 0, **options})

    return run
