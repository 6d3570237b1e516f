"""Kinds, the cache, limits and the stored form of an interface."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepweb_spiders.errors import LimitError
from deepweb_spiders.forms import detect
from deepweb_spiders.forms.buttons import NO_BUTTON
from deepweb_spiders.forms.classifier import packaged_model
from deepweb_spiders.forms.detect import detect_interfaces
from deepweb_spiders.forms.serialize import interface_from_data, interface_to_data
from deepweb_spiders.forms.submit import submission
from deepweb_spiders.limits import MAX_FORMS_PER_PAGE, MAX_OPTIONS_PER_CONTROL
from deepweb_spiders.page.page import Page
from tests.support.forms import URL, form_in, interface_in

PASSWORD = "Password <input type=password name=password>"
KINDS = {
    "search": "<input name=q><button>Search</button>",
    "login": f"User <input name=username>{PASSWORD}<button>Log in</button>",
    "registration": f"Name <input name=name>Email <input name=email>{PASSWORD}"
    "Confirm <input type=password name=again><button>Create account</button>",
    "password_recovery": "Email <input name=email><button>Reset my password</button>",
    "contact": "Name <input name=name>Email <input name=email>Message <textarea name=message>"
    "</textarea><button>Send</button>",
    "mailing_list": "Newsletter <input name=email><button>Subscribe</button>",
    "order": "Quantity <input name=qty value=1><button>Add to cart</button>",
    "other": "<input type=radio name=poll>Yes <input type=radio name=poll>No<button>Vote</button>",
}


def tokened(token, words="", action="search"):
    return f"""<form method=post action=/index.php><input type=hidden name=csrf value={token}>
        <input type=hidden name=action value={action}><input type=hidden name=shelf value=new>
        Words <input name=q value="{words}"><button>Search</button></form>"""


def test_every_form_gets_its_kind_in_document_order():
    html = "".join(f"<form method=post action=/x>{inside}</form>" for inside in KINDS.values())
    assert [interface.kind for interface in detect_interfaces(Page(URL, html))] == list(KINDS)


def test_the_weights_credit_the_labellers():
    assert "Korobov" in packaged_model().credit


def test_a_form_seen_before_is_not_judged_again_but_has_this_page_s_values(monkeypatch):
    first = interface_in(tokened("aaa"))
    monkeypatch.delattr(detect, "sketch")
    second = interface_in(tokened("bbb", "tea"), f"{URL}/../other")
    third = interface_in(tokened("bbb", "tea"), "http://site.example/third")
    assert first.form.signature == second.form.signature
    assert b"csrf=bbb" in submission(second.form).body
    assert (first.attributes[0].default, second.attributes[0].default) == ("", "tea")
    assert third.form.page_url == "http://site.example/third"


def test_a_safe_form_does_not_vouch_for_its_look_alike():
    assert interface_in(tokened("a")).submittable
    assert not interface_in(tokened("a", action="delete")).submittable
    assert not interface_in(tokened("a").replace(">Search<", ">Save<")).submittable


def test_forms_with_equal_controls_keep_their_own_labels():
    for label in ("Author", "Title"):
        assert interface_in(f"<form>{label} <input name=c0></form>").attributes[0].label == label


def test_a_session_in_the_action_changes_no_signature_and_is_not_stored():
    one, other = (
        interface_in(f"<form method=post action='/find;jsessionid={key}?x=1'><input name=q>")
        for key in ("AAA111", "BBB222")
    )
    assert one.form.signature == other.form.signature
    assert "AAA111" not in json.dumps(interface_to_data(one))


def test_stored_interfaces_keep_all_but_their_tokens():
    extra = "<select name=a.$b><option>x</select>Price <input name=min> to <input name=max><button"
    interface = interface_in(tokened("s3cret").replace("<button", extra))
    text = json.dumps(interface_to_data(interface))
    restored = interface_from_data(json.loads(text))
    assert "s3cret" not in text
    assert '"a.$b":' not in text
    assert (restored.attributes, restored.roles) == (interface.attributes, interface.roles)
    assert submission(restored.form, {"csrf": "s3cret"}) == submission(interface.form)


def test_scripts_may_add_values_and_press_no_button():
    form = form_in(
        "<form action=/r><input name=q><input name=d disabled><input type=submit name=b>"
    )
    assert submission(form, {"d": "1", "page": "2"}, NO_BUTTON).url.endswith("/r?q=&page=2")
    assert form.control_names == ["q", "b", "d"]


@pytest.mark.parametrize(
    "html",
    [
        "<form></form>" * (MAX_FORMS_PER_PAGE + 1),
        f"<form><select>{'<option>1' * (MAX_OPTIONS_PER_CONTROL + 1)}</select></form>",
    ],
    ids=["forms", "options"],
)
def test_a_page_past_a_limit_is_refused(html):
    with pytest.raises(LimitError, match="more than"):
        detect_interfaces(Page(URL, html))


PIECES = """<form>|<form action='http://[x' method=post accept-charset='idna \0'>|</form>|<div>
    |</div>|<form method=post action='//h:x/%' enctype=text/plain>|<table><tr><td>|<td>|<tr>|<!--
    |<label for=a>|</label>|<input name=a id=a>|<input type=radio name=a checked>|<template>|</html>
    |<input type=checkbox name=b>|<input type=range name=r min=9e99 step=1e-99 max=x>|<legend>|Price
    |<select name=s size=²>|<option>²|<option>2020|</select>|<textarea>|</textarea>|</button>|from
    |<button formaction=x:y>|<input name=m maxlength=²>|<fieldset disabled>|to|(|:
    |<input name=max aria-labelledby=a>""".split("|")


@given(st.lists(st.sampled_from(PIECES), min_size=5, max_size=40).map("".join))
def test_any_tag_soup_is_read_stored_and_submitted(soup):
    for interface in detect_interfaces(Page(URL, f"<form>{soup}")):
        restored = interface_from_data(json.loads(json.dumps(interface_to_data(interface))))
        assert restored.attributes == interface.attributes
        assert submission(interface.form).url.startswith("http://")
