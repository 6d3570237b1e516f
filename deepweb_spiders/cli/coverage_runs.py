"""The steps of `deepweb coverage`: read the crawl, draw the sample, and deliver the report."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from deepweb_spiders.cli.crawling import run_crawl
from deepweb_spiders.cli.output import print_json, print_table, printable
from deepweb_spiders.coverage.holdings import Holdings
from deepweb_spiders.coverage.report import coverage_report
from deepweb_spiders.coverage.sampling import Design, Sampler
from deepweb_spiders.coverage.summary import description, figure_groups, main_figures, percent
from deepweb_spiders.crawl.run import State
from deepweb_spiders.errors import InputError
from deepweb_spiders.files.coverage_report import missing_seeds, report_html
from deepweb_spiders.files.crawls import read_crawl
from deepweb_spiders.files.replace import check_writable, replacing
from deepweb_spiders.spiders.coverage_sampler import CoverageSampler, sample_job_name
from deepweb_spiders.store.base import Document
from deepweb_spiders.store.coverage import (
    SAMPLES,
    fetched_addresses,
    harvested_databases,
    save_report,
)
from deepweb_spiders.store.open import open_store

_MISSING_SHOWN = 10


def addresses_and_files(arguments: Sequence[str], has_files: bool) -> tuple[list[str], list[Path]]:
    """Both `--sample A B` and `--crawled *.warc` leave their later values as bare arguments."""
    addresses, files = [], []
    for text in arguments:
        is_named_as_file = text.lower().endswith((".warc", ".gz", ".txt", ".csv", ".jsonl", ".cdx"))
        if "://" in text or not (is_named_as_file or Path(text).is_file()):
            addresses.append(text)
        elif has_files:
            files.append(Path(text))
        else:
            raise InputError(f"put --crawled, --seeds or --hosts before the file {text}")
    return addresses, files


def check_outputs(outputs: Sequence[Path | None], inputs: Sequence[Path | None]) -> None:
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(f"cannot write {path}: another option names the same file")
        taken.add(path.resolve())
        check_writable(path)


def measure(
    design: Design,
    files: Sequence[Path],
    encoding: str | None,
    store_address: str,
    delay: float | None,
    max_requests: int | None,
    settings: Sequence[str],
) -> Document:
    """The report, which is also kept in the store."""
    starts = [*design.seeds, *design.hosts]
    holdings = read_crawl(files, starts, encoding) if files else _stored(store_address)
    sampler = Sampler(design, holdings)
    # The sites share one sampler, so this process must own them all at once.
    alone = ["REDIS_URL=", "REDIS_HOST=", f"DEEPWEB_SITES_PER_WORKER={len(starts)}"]
    outcome = run_crawl(
        CoverageSampler,
        {"sampler": sampler},
        store=store_address,
        delay=delay,
        max_requests=max_requests,
        settings=[*settings, *alone],
        quiet=True,
    )
    report = coverage_report(sampler)
    report["sample"]["stopped"] = [
        {"site": job.site, "reason": job.run.reason}
        for job in outcome.jobs
        if job.run.state is not State.FINISHED
    ]
    with open_store(store_address) as store:
        report["databases"] = harvested_databases(store, list(sampler.web.sites.values()))
        saved = save_report(store, report)
        finished = [job.site for job in outcome.jobs if job.run.state is State.FINISHED]
        store.delete(SAMPLES, {"job": sample_job_name(sampler), "site": {"$in": finished}})
    return saved


def deliver(report: Document, page: Path | None, seeds: Path | None, as_json: bool) -> None:
    for path, written in ((page, report_html), (seeds, missing_seeds)):
        if path:
            with replacing(path) as draft:
                draft.write_text(written(report), "utf-8")
    if as_json:
        print_json(report)
        return
    print(printable(description(report)), end="\n\n")
    for title, figures in {"Coverage": main_figures(report), **figure_groups(report)}.items():
        rows = ((f.label, percent(f.estimate), f.interval, f.basis) for f in figures)
        print_table(("measure", "held", "95% interval", "basis"), rows, title)
    if missing := report["missing"][:_MISSING_SHOWN]:
        print_table(["the most important missing pages"], ([page["url"]] for page in missing))
    if page:
        print(f"The report is in {page}")
    if seeds:
        print(f"Missing pages in {seeds}: {len(report['missing']):,}")


def _stored(address: str) -> Holdings:
    with open_store(address, create=False) as store:
        holdings = Holdings.of(fetched_addresses(store), "the store")
        if not (holdings.pages or store.count("interfaces")):
            raise InputError(f"{store.name} holds no pages: crawl first, or give --crawled FILE")
    return holdings
