"""The pages open in the workbench, the values picked on them, and what those have taught."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.templates import template_from_text, template_text
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.scripts.draft import draft_script
from deepweb_spiders.templates.learn.template import learn_template
from deepweb_spiders.templates.learn.wanted import Example
from deepweb_spiders.templates.metadata import page_metadata
from deepweb_spiders.web.preview import numbered_elements

MAX_OPEN_PAGES = 30


class Pick(NamedTuple):
    texts: list[str]
    element: str  # its number in the preview, if it was clicked


@dataclass(eq=False)
class OpenPage:
    page: Page
    picks: dict[str, Pick] = field(default_factory=dict)

    def clicked_or_pasted(self) -> dict[str, str | Element]:
        """Each field's element, unless its text has been typed over since the click."""
        elements = {str(n): element for n, element in enumerate(numbered_elements(self.page))}
        chosen: dict[str, str | Element] = {}
        for name, (texts, number) in self.picks.items():
            element = elements.get(number)
            still_shown = element is not None and (
                element.tag == "img" or _packed(texts[0]) in _packed(visible_text(element))
            )
            chosen[name] = element if element is not None and still_shown else texts[0]
        return chosen


@dataclass
class Workbench:
    pages: dict[int, OpenPage] = field(default_factory=dict)
    template: str = ""  # as YAML, which the user may edit
    script: str = ""
    warnings: list[str] = field(default_factory=list)
    _opened: int = 0

    def open(self, page: Page) -> int:
        if len(self.pages) >= MAX_OPEN_PAGES:
            raise InputError(f"the workbench holds {MAX_OPEN_PAGES} pages: close one first")
        _ = page.root  # a page past the limits is refused now
        self._opened += 1
        self.pages[self._opened] = OpenPage(page)
        return self._opened

    def field_names(self) -> list[str]:
        return list(dict.fromkeys(name for one in self.pages.values() for name in one.picks))

    def learn(self) -> None:
        """From the pages with picks. The others are left for the preview."""
        taught = [one for one in self.pages.values() if one.picks] or list(self.pages.values())
        examples = [
            Example(one.page, {name: pick.texts for name, pick in one.picks.items()})
            for one in taught
        ]
        learned = learn_template(examples)
        self.template = template_text(learned.template)
        self.warnings = learned.notes(examples)

    def draft(self, number: int) -> None:
        opened = self.pages[number]
        self.script = draft_script(opened.page, opened.clicked_or_pasted())

    def readings(self) -> dict[int, dict[str, Any]]:
        """What the template reads on each open page."""
        template = template_from_text(self.template)
        names = dict.fromkeys(name for kind in template.pages for name in kind.fields)
        return {
            number: {name: values.get(name) for name in names}
            for number, one in self.pages.items()
            for values in [page_metadata(one.page, template)]
        }


def _packed(text: str) -> str:
    return "".join(text.split())
