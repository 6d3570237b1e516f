"""Files of form classifier weights, as `deepweb train` writes them."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

import orjson

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.replace import replacing
from deepweb_spiders.files.text import read_text
from deepweb_spiders.forms.classifier import BIAS, FORMAT, FormModel, model_from_data, model_to_json
from deepweb_spiders.forms.model import KINDS


@lru_cache(maxsize=4)
def load_form_model(path: Path | str) -> FormModel:
    """The model in a file, which is read once in a process."""
    try:
        data = orjson.loads(read_text(path))
        weights, written_format = data["weights"], data["format"]
        is_whole = BIAS in weights and all(map(_is_row, weights.values()))
    except (orjson.JSONDecodeError, KeyError, TypeError, AttributeError):
        is_whole = False
    if not is_whole:
        raise InputError(f"{path} is not a form model: make one with `deepweb train`")
    if written_format != FORMAT:
        raise InputError(f"{path} is from another release: make it again with `deepweb train`")
    return model_from_data(data)


def save_form_model(model: FormModel, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_bytes(model_to_json(model))


def _is_row(row: object) -> bool:
    if not isinstance(row, list) or len(row) != len(KINDS):
        return False
    return all(isinstance(w, int | float) and abs(w) < 1e6 for w in row)
