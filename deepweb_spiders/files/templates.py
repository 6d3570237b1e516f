"""Template files, in YAML or XML. Every mistake is reported with its file, line and cause."""

from __future__ import annotations

from pathlib import Path

from pydantic import ValidationError

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.replace import replacing
from deepweb_spiders.files.template_xml import tree_of_xml, xml_text
from deepweb_spiders.files.template_yaml import Tree, tree_of_yaml, yaml_text
from deepweb_spiders.files.text import read_text
from deepweb_spiders.files.xml import read_xml
from deepweb_spiders.templates.model import Template, first_mistake


def load_template(path: Path | str) -> Template:
    path = Path(path)
    if _is_xml(path):
        return _checked(tree_of_xml(read_xml(path), str(path)), str(path))
    return template_from_text(read_text(path), str(path))


def template_from_text(text: str, source: str = "the template") -> Template:
    return _checked(tree_of_yaml(text, source), source)


def template_text(template: Template) -> str:
    return yaml_text(template.to_data())


def save_template(template: Template, path: Path) -> None:
    try:
        text = xml_text(template.to_data()) if _is_xml(path) else template_text(template)
    except ValueError:
        raise InputError(f"cannot write {path}: XML holds no control codes; use .yaml") from None
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")


def _is_xml(path: Path) -> bool:
    return path.suffix.lower() == ".xml"


def _checked(tree: Tree, source: str) -> Template:
    try:
        return Template.model_validate(tree.data)
    except ValidationError as error:
        place, cause = first_mistake(error)
    starts = (place[:length] for length in range(len(place), -1, -1))
    line = next((tree.lines[start] for start in starts if start in tree.lines), 1)
    keys = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in place)
    raise InputError(f"{source}, line {line}: {keys.lstrip('.') or 'the file'}: {cause}")
