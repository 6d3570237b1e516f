import pytest

from deepweb_spiders.forms.detect import detect_interfaces
from deepweb_spiders.forms.indexes import letter_index
from deepweb_spiders.forms.sending import ASKS_FOR_CONSENT, SEARCHES_BUT
from deepweb_spiders.forms.submit import submission
from deepweb_spiders.page.page import Page

SITE = "http://board.example"
PAGE_WIDE = """<form method=post><input type=hidden name=__VIEWSTATE value=x>{}
    Email <input name=c$txtEmail><input type=submit name=c$btnSubscribe value=Subscribe>
    Last name <input name=c$txtLast> Licence number <input name=c$txtLic>
    <input type=submit name=c$btnSearch value=Search></form>"""


def only_form(html):
    return detect_interfaces(Page(f"{SITE}/verify.aspx", html))[0]


def test_a_page_wide_form_is_sent_with_its_search_button_alone():
    found = only_form(PAGE_WIDE.format(""))
    assert found.submittable
    assert found.roles["c$txtEmail"] == "fixed"
    assert b"Subscribe" not in submission(found.form).body


def test_a_password_or_terms_in_the_way_are_named():
    assert only_form(PAGE_WIDE.format("<input type=password name=p>")).refusal.startswith(
        SEARCHES_BUT
    )
    terms = '<form method=post><input type=submit name=ok value="I accept"></form>'
    assert only_form(terms).refusal == ASKS_FOR_CONSENT


def test_a_scripted_link_can_be_the_search_button():
    link = '<a href="javascript:go()"><img src="/i/btn_search.gif"></a>'
    html = (
        f"<form method=post action=/db.pl>Title <input name=ti> Year <input name=yr>{link}</form>"
    )
    assert only_form(html).submittable


@pytest.mark.parametrize("address", ["/people?letter={}&view=list", "/people/{}.html"])
def test_an_index_from_a_to_z_is_a_choice(address):
    links = "".join(f'<a href="{address.format(c)}">{c}</a>' for c in [*"BCDEFGHIJKLMN", "0-9"])
    index = letter_index(Page(f"{SITE}/people", links))
    (choice,) = index.attributes
    asked = {submission(index.form, {choice.controls[0]: o.value}).url for o in choice.values}
    assert asked == {SITE + address.format(c) for c in [*"ABCDEFGHIJKLMN", "0-9"]}
