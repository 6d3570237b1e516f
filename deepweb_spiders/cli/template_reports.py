"""What `deepweb template` reads and prints."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from deepweb_spiders.cli.output import print_json, print_table, printable
from deepweb_spiders.errors import InputError
from deepweb_spiders.files.examples import read_examples
from deepweb_spiders.files.pages import UNKNOWN_ORIGIN
from deepweb_spiders.files.template_folder import TemplateFolder
from deepweb_spiders.files.templates import save_template, template_text
from deepweb_spiders.spiders.inputs import pages_of
from deepweb_spiders.templates.check import SiteCheck
from deepweb_spiders.templates.learn.template import learn_template
from deepweb_spiders.templates.learn.wanted import Example
from deepweb_spiders.templates.metadata import closest_kind
from deepweb_spiders.templates.reading import Reading


def learn_and_report(
    inputs: Sequence[str],
    output: Path | None,
    collection: str | None,
    encoding: str | None,
    json: bool,
) -> None:
    if output and any(Path(name).resolve() == output.resolve() for name in inputs):
        raise InputError(f"{output} is an input; write the template to another file")
    examples = list(_examples(inputs, encoding))
    template, confidence, not_found = learned = learn_template(examples, collection)
    for note in learned.notes(examples):
        _note(note)
    if any(example.page.url.startswith(UNKNOWN_ORIGIN) for example in examples):
        _note("some pages have no address, so set site, start_urls and url before a crawl")
    if output:
        save_template(template, output)
    if json:
        missing = [{**entry._asdict(), "example": entry.example + 1} for entry in not_found]
        print_json({"template": template.to_data(), "confidence": confidence, "not_found": missing})
    elif output:
        print(f"Wrote {printable(output)}. Examples that each field gets right:")
        for name, share in confidence.items():
            print(f"  {share:4.0%}  {printable(name)}")
    else:
        print(template_text(template), end="")


def check_and_report(
    templates: Path, inputs: Sequence[str], store: str, encoding: str | None, json: bool
) -> None:
    folder = TemplateFolder.load(templates)
    for file in folder.files:
        if file.template.repairs == file.original_digest:
            _note(f"{file.repaired_path} is used in place of {file.path}")
    checks = _on_pages(folder, inputs, encoding) if inputs else _on_stored_rows(folder, store)
    if not checks:
        if inputs:
            raise InputError(f"none of the pages is of a kind that {templates} has fields for")
        _note(f"{templates}: no mistakes. To measure it, give pages or examples, or crawl first.")
    rows = [(site, name, rates) for site, check in checks.items() for name, rates in check.rates()]
    if json:
        for site, name, rates in rows:
            mistakes = checks[site].mistakes.get(name or "", [])
            print_json({"site": site, "field": name, **rates._asdict(), "mistakes": mistakes})
    elif rows:
        print_table(
            ("site", "field", "pages", "accuracy", "coverage"),
            (
                (site, name or "(all)", r.pages, _percent(r.accuracy), _percent(r.coverage))
                for site, name, r in rows
            ),
        )
        for check in checks.values():
            for name, mistakes in check.mistakes.items():
                print(*(printable(f"{name} at {mistake}") for mistake in mistakes), sep="\n")


def _on_pages(
    folder: TemplateFolder, inputs: Sequence[str], encoding: str | None
) -> dict[str, SiteCheck]:
    checks: dict[str, SiteCheck] = defaultdict(SiteCheck)
    for example in _examples(inputs, encoding):
        file, kind = folder.match(example.page.url) or (None, None)
        if file is None and len(folder.files) == 1:
            file = folder.files[0]
            kind = closest_kind(file.template, Reading(example.page))
        if file and kind and kind.fields:
            checks[file.template.site].add_page(kind, example)
    return checks


def _on_stored_rows(folder: TemplateFolder, address: str) -> dict[str, SiteCheck]:
    from deepweb_spiders.store.address import is_mongodb
    from deepweb_spiders.store.open import open_store

    checks: dict[str, SiteCheck] = defaultdict(SiteCheck)
    if not is_mongodb(address) and not Path(address).exists():
        return checks
    kinds = (kind for file in folder.files for kind in file.template.pages)
    with open_store(address, create=False) as store:
        for collection in sorted({kind.rows_go_to for kind in kinds if kind.fields}):
            for row in store.find(collection):
                if (match := folder.match(row["url"])) and match[1].rows_go_to == collection:
                    checks[match[0].template.site].add_row(match[1], row)
    return checks


def _examples(inputs: Sequence[str], encoding: str | None) -> Iterator[Example]:
    for name in inputs:
        if "://" not in name and name.lower().endswith((".jsonl", ".json", ".ndjson", ".txt")):
            yield from read_examples(Path(name), encoding, lambda url: next(pages_of([url])))
        else:
            yield from (Example(page, {}) for page in pages_of([name], encoding))


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _note(text: str) -> None:
    print(printable(text), file=sys.stderr)
