"""Scrapy's settings for this project. `-s NAME=VALUE` overrules the environment, and that these."""

import os
from typing import Any

from deepweb_spiders.limits import MAX_DOWNLOAD_SECONDS

BOT_NAME = "deepweb-spiders"
SPIDER_MODULES = ["deepweb_spiders.spiders"]
SPIDER_LOADER_CLASS = "deepweb_spiders.crawl.spider_loader.LazySpiderLoader"
COMMANDS_MODULE = "deepweb_spiders.cli.scrapy_commands"

# Where things are kept.
DEEPWEB_STORE = "deepweb.db"
REDIS_URL = None

# Politeness.
USER_AGENT = "deepweb-spiders/0.1 (a crawler that reads search forms and obeys robots.txt)"
ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 1.0
DEEPWEB_MAX_REQUESTS = None
CONCURRENT_REQUESTS = 32
CONCURRENT_REQUESTS_PER_DOMAIN = 4  # only when DOWNLOAD_DELAY is 0
RETRY_TIMES = 2
DEEPWEB_RETRY_SECONDS = 0.5  # doubles with each try
DOWNLOAD_TIMEOUT = MAX_DOWNLOAD_SECONDS

# Users' own files.
DEEPWEB_HEADERS = None
DEEPWEB_COOKIES = None
DEEPWEB_FORM_MODEL = None
DEEPWEB_TEMPLATES = None

# Workers.
DEEPWEB_SITES_PER_WORKER = 64
DEEPWEB_LEASE_SECONDS = 30
DEEPWEB_FLUSH_SECONDS = 1.0
DEEPWEB_OUTAGE_SECONDS = 600

LOG_LEVEL = "WARNING"
LOG_FORMAT = "%(asctime)s %(levelname)s: %(message)s"

_also_from_environment = {
    "REDIS_URL",
    "USER_AGENT",
    "DOWNLOAD_DELAY",
    "DOWNLOAD_TIMEOUT",
    "CONCURRENT_REQUESTS",
}
globals().update(
    (name, value)
    for name, value in os.environ.items()
    if value and (name.startswith("DEEPWEB_") or name in _also_from_environment)
)

TWISTED_REACTOR_ENABLED = False
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
DOWNLOAD_VERIFY_CERTIFICATES = True
# No language is asked for, so that a site answers in its own.
DEFAULT_REQUEST_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
}

DOWNLOAD_HANDLERS = {
    **dict.fromkeys(["data", "file", "ftp", "ftps", "s3"]),
    **dict.fromkeys(["http", "https"], "deepweb_spiders.crawl.download.DownloadHandler"),
}
# Scrapy's own middlewares are left out: the gate follows redirects and retries within a task.
DOWNLOADER_MIDDLEWARES_BASE = {
    "middlewares.scope.Scope": 800,
    "middlewares.politeness.Politeness": 810,
    "middlewares.sessions.Sessions": 820,
}
SPIDER_MIDDLEWARES_BASE: dict[str, Any] = {}
EXTENSIONS_BASE = {
    "scrapy.extensions.corestats.CoreStats": 0,
    "scrapy.extensions.closespider.CloseSpider": 0,
    "middlewares.browser.ChromiumBrowser": 0,
}
ITEM_PIPELINES = {
    "pipelines.interfaces.InterfaceDetection": 100,
    "pipelines.wrapping.ResultWrapping": 200,
    "pipelines.templates.TemplateExtraction": 300,
    "pipelines.validation.Validation": 400,
    "pipelines.storage.Storage": 900,
}
