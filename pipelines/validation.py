"""Let a template's row through if it is valid, and record what was wrong with it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from deepweb_spiders.crawl.field_failures import field_failure_write
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.store.base import Write

if TYPE_CHECKING:
    from deepweb_spiders.templates.rows import Described


class Validation:
    def process_item(self, item: Any) -> Any:
        if isinstance(item, Visit) and item.described:
            _validate(item, item.described)
        return item


def _validate(visit: Visit, described: Described) -> None:
    from deepweb_spiders.templates.rows import missing_required, row_changes

    job = visit.job
    missing = missing_required(described)
    problems = dict.fromkeys(missing, "is required, and was not found")
    problems |= described.extraction.problems
    if not missing:
        stored = job.runner.worker.spider.store.get(described.collection, described.key) or {}
        fields = {"site": job.site, **row_changes(described, stored), "last_seen": job.now()}
        initial = {"first_seen": job.now()}
        visit.writes.append(Write(described.collection, described.key, fields, initial))
        for name in sorted(described.contradicted):
            change = f"from {stored[name]!r:.60} to {fields[name]!r:.60}"
            problems[name] = f"changed {change} along with the markup; `previous` has the old value"
    visit.writes += [
        field_failure_write(job, visit.task, name, problem) for name, problem in problems.items()
    ]
