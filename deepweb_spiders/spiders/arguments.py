"""Spider arguments, which `-a` gives as text."""

from deepweb_spiders.errors import InputError


def number_argument(name: str, given: object, least: float, most: float = float("inf")) -> float:
    try:
        number = float(str(given))
    except ValueError:
        raise InputError(f"{name} must be a number, not {given!r}") from None
    if not least <= number <= most or number == float("inf"):
        bounds = f"at least {least:g}" if most == float("inf") else f"from {least:g} to {most:g}"
        raise InputError(f"{name} must be {bounds}, not {given}")
    return number


def flag_argument(name: str, given: object) -> bool:
    text = str(given).strip().lower()
    if text not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise InputError(f"{name} must be true or false, not {given!r}")
    return text in ("1", "true", "yes", "on")
