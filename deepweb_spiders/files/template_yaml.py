"""The YAML form of a template."""

from __future__ import annotations

import re
from typing import Any, NamedTuple, TypeAlias

import yaml

from deepweb_spiders.errors import InputError

Place: TypeAlias = tuple[str | int, ...]

_MOST_VALUES = 100_000  # aliases can make a short file stand for an endless tree
_MOST_DEPTH = 30
_QUOTING_HINT = " (put patterns and selectors in single quotes)"


class Tree(NamedTuple):
    """A file's texts, lists and mappings, and the line on which each begins."""

    data: Any
    lines: dict[Place, int]


def tree_of_yaml(text: str, source: str) -> Tree:
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = " (indent with spaces)" if "'\\t'" in str(error.problem) else _QUOTING_HINT
        raise InputError(f"{source}, line {line}: broken YAML: {error.problem}{hint}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{source}: broken YAML: {str(error).splitlines()[0]}") from None
    if root is None:
        raise InputError(f"{source} is empty")
    lines: dict[Place, int] = {}

    def data_of(node: yaml.Node, place: Place, line: int) -> Any:
        lines[place] = line
        if len(lines) > _MOST_VALUES or len(place) > _MOST_DEPTH:
            raise InputError(f"{source}, line {line}: too large or too deep for a template")
        if isinstance(node, yaml.ScalarNode):
            return node.value.strip() if node.style in ("|", ">") else node.value
        if isinstance(node, yaml.SequenceNode):
            return [
                data_of(v, (*place, n), v.start_mark.line + 1) for n, v in enumerate(node.value)
            ]
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            name, key_line = str(key.value), key.start_mark.line + 1
            if (*place, name) in lines:
                raise InputError(f"{source}, line {key_line}: {name!r} is given twice")
            data = data_of(value, (*place, name), key_line)
            if name == "<<" and isinstance(data, dict):
                mapping = data | mapping
            elif data != "" or value.style or place[-1:] == ("fields",):
                mapping[name] = data
        return mapping

    return Tree(data_of(root, (), root.start_mark.line + 1), lines)


def yaml_text(data: dict[str, Any]) -> str:
    pages = [
        page | {"fields": {name: _short(field) for name, field in page["fields"].items()}}
        if "fields" in page
        else page
        for page in data["pages"]
    ]
    return yaml.dump(
        data | {"pages": pages}, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=10_000
    )


def _short(field: dict[str, Any]) -> Any:
    first, *others = field["rules"]
    return first["regex"] if len(field) == 1 and not others and list(first) == ["regex"] else field


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def _quoted_unless_a_word(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    style = None if re.fullmatch(r"[\w.-]+", text) else "'" if text.isprintable() else '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _quoted_unless_a_word)
