"""Which of a form's buttons are safe to press, and which one searches."""

from __future__ import annotations

import re

from deepweb_spiders.forms.addresses import address_command
from deepweb_spiders.forms.lexicon import Lexicon, terms
from deepweb_spiders.forms.model import Control, Form
from deepweb_spiders.forms.vocabulary import ASIDE, JUMP, SEARCH, SHOW, WRITE

NO_BUTTON = Control("", "submit")

# Commands that write even beside a word for searching, as in "Save this search".
_WRITES_A_SEARCH = Lexicon("""
    save delete remove create add subscribe alert notify replace email edit follow share watchlist
    rebuild reindex speichern löschen ersetzen enregistrer sauvegarder supprimer créer remplacer
    guardar eliminar crear salvar salva opslaan bewaar bewaren spara zapisz сохранить удалить
    подпис* заменить 保存 儲存 删除 刪除 削除 订阅 替换 저장
""")
_SENDS_A_QUESTION = Lexicon("submit_query send_query your_query post_query find_out")
_STYLING = re.compile(r"block|add-?on|alert|flag|[ed][ni]s?able|post|replace", re.I)
_EDITS_ROWS = frozenset("+-\u2013\u2014\u2212\u00d7\u2715\u2716")
_SCOPE = re.compile(r".*[$:]")  # the containers in a name such as `ctl00$login$search`


def button_refusal(control: Control) -> str | None:
    """Why a button must not be pressed, if it must not."""
    caption, name = control.label, _SCOPE.sub("", control.name)
    if control.action and (command := address_command(control.action)):
        return f"the button leads to {command!r}"
    if SEARCH.found_in(caption):
        writes = _WRITES_A_SEARCH.found_in(
            f"{caption} {name}" if SEARCH.found_in(name) else caption
        )
    elif WRITE.found_in(caption):
        writes = True
    else:
        # Classes are shared between buttons, so they count only when nothing else speaks.
        hint = _STYLING.sub("", control.hint)
        unseen = f"{name} {control.value}" if terms(caption) else f"{name} {hint}"
        writes = (_WRITES_A_SEARCH if SEARCH.found_in(unseen) else WRITE).found_in(unseen)
    return f"the button {(caption or name or control.hint)[:60]!r} writes" if writes else None


def says_search(button: Control) -> bool:
    """Whether a button's caption or markup names it as one that searches."""
    if _SENDS_A_QUESTION.found_in(button.label) or ASIDE.found_in(button.label):
        return False
    return SEARCH.found_in(f"{button.label} {button.name} {button.hint}")


def telling_button(form: Form) -> Control:
    """The safe button that most plainly lists results; the first of equals, as Enter presses."""
    safe = [button for button in form.buttons if button_refusal(button) is None]
    if len(safe) > 1:
        return max(safe, key=_promise)
    return safe[0] if safe else NO_BUTTON


def default_button(form: Form) -> Control:
    """The button to press. A plus or minus would add or drop a row of the query."""
    button = telling_button(form)
    return NO_BUTTON if button.label in _EDITS_ROWS else button


def _promise(button: Control) -> tuple[bool, ...]:
    said = f"{button.label} {_SCOPE.sub('', button.name)}"
    return (
        not ASIDE.found_in(said) or says_search(button),
        says_search(button),
        button.label not in _EDITS_ROWS,
        not JUMP.found_in(said),
        SEARCH.found_in(button.label),
        SHOW.found_in(button.label),
        "full" in button.name.lower(),  # full text, beside a button for titles alone
        button.type != "postback",
    )
