"""Our request for a form equals the one that Chromium sends."""

import re
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepweb_spiders.demo.server import Response, serve
from deepweb_spiders.forms.read import read_forms
from deepweb_spiders.forms.submit import submission
from deepweb_spiders.page.page import Page

QUIET = "background-networking component-update sync quic"
# Fills the first form and presses its button of class "press", or else its first.
FILL_AND_SEND = """values => {
    const form = document.forms[0];
    const owned = [...document.querySelectorAll("input,select,textarea,button")]
        .filter(e => e.form === form);
    for (const e of owned.filter(e => e.name in values)) {
        const wanted = [values[e.name]].flat();
        if (e.options) [...e.options].forEach(o => o.selected = wanted.includes(o.value));
        else if (["checkbox", "radio"].includes(e.type)) e.checked = wanted.includes(e.value);
        else if (e.type !== "hidden") e.value = wanted[0];
    }
    const buttons = owned.filter(e => ["submit", "image"].includes(e.type) && !e.disabled);
    form.noValidate = true;
    form.requestSubmit(buttons.find(e => e.className === "press") ?? buttons[0]);
}"""
BOX = "<input name=q value=tea>"
ODD = {"q": "茶 é€ ~*+&=/😀"}

AWKWARD = {
    "disabled controls": f"""<form action=r>{BOX}<input name=a value=1 disabled>
        <fieldset disabled><legend><input name=b value=2></legend><input name=c value=3></fieldset>
        <input type=button name=d value=4><input type=reset name=e>
        <button type=button name=f></button>
        <input type=submit name=g value=Search></form>""",
    "form attribute": f"""<input name=a value=1 form=f><form id=f action=r>{BOX}
        <input name=b value=2 form=none></form><button form=f name=c value=3>Search</button>""",
    "form in a table": f"<table><form action=r><tr><td>{BOX}<tr><td><input name=b></form></table>",
    "form over rows": f"""<table><tr><form action=r><td>{BOX}</td></tr>
        <tr><td><input name=b value=2></td></tr></form></table><input name=c>""",
    "form cut by a div": f"""<div><form action=r>{BOX}</div><!-- </form> -->
        <script>"</form><input>"</script><input name=b value=2></form><input name=c>""",
    "form in a form": f"<form action=r>{BOX}<div><form action=x><input name=b></form></div></form>",
    "form straight in a form": f"<form action=r>{BOX}<form action=x><input name=b></form>",
    "template": f"<form action=r>{BOX}<template><input name=t></template></form>",
    "image button": f"<form action=r>{BOX}<input type=image name=go value=v alt=Search></form>",
    "nameless image": f"<form action=r>{BOX}<input type=image alt=Search></form>",
    "button with no value": f"<form action=r><input type=submit name=go>{BOX}</form>",
    "button's own way": f"""<form action=r>{BOX}<button>A</button><button class=press name=b value=2
        formaction="other?k=1" formmethod=post formenctype=multipart/form-data>B</button></form>""",
    "empty formaction": f"<form action=r>{BOX}<button formaction=''>Search</button></form>",
    "base": f"<base href=/elsewhere/><form action=r>{BOX}</form>",
    "base and no action": f"<base href=/elsewhere/><form>{BOX}</form>",
    "empty action": f"<form action=''>{BOX}</form>",
    "post keeps the query": f"<form method=PoSt>{BOX}</form>",
    "query and fragment": f"<form action=' ../r?old=1#top '>{BOX}</form>",
    "action with odd letters": f"<form method=post action='/茶 x?k=茶'>{BOX}</form>",
    "path with odd letters": f"<form action='/茶 x/./a%20b'>{BOX}</form>",
    "unknown method": f"<form action=r method=put enctype=odd>{BOX}</form>",
    "nothing to send": "<form action=r><input value=1></form>",
    "choices": """<form action=r><input type=checkbox name=a checked><input type=checkbox name=b>
        <input type=checkbox name=a value=2 checked><input type=radio name=r value=1 checked>
        <input type=radio name=r value=2 checked><input type=radio name=s value=1></form>""",
    "lists": """<form action=r><select name=a><option disabled>x<option>  two
        words&nbsp;</select><select name=b><option selected>1<option selected>2</select>
        <select name=c multiple><option selected>1<option>2<option selected>3</select>
        <select name=d size=3><option>1</select><select name=e><option disabled selected>1<option>2
        </select><select name=f><optgroup disabled><option>1</optgroup><option value="">2</select>
        <select name=g></select></form>""",
    "cleaned values": """<form action=r><input name=a value="x&#10;y">
        <input type=odd name=b value=1>
        <input type=number name=c value=1,5><input type=date name=d value=2020-02-30>
        <input type=email name=e value=" a@b "><input type=range name=f><input type=color name=g>
        <input type=range name=h min=1 max=10 step=2 value=50><input type=time name=i value=10:30>
        <input type=hidden name=j value="x&#10;y"><input name=k dirname=k.dir></form>""",
    "textarea": "<form action=r method=post><textarea name=t>\n\na <b>\r\nc</textarea></form>",
    "multipart": f"""<form action=r method=post enctype=multipart/form-data>{BOX}
        <input name='a"b' value=茶><input type=file name=f>
        <textarea name=t>a\nb</textarea></form>""",
    "plain text": f"<form action=r method=post enctype=text/plain>{BOX}<input name=b></form>",
}


@pytest.fixture(scope="module")
def compare(chromium):
    playwright = pytest.importorskip("playwright.sync_api")
    shown = {}
    with serve(lambda _: shown["page"]) as server, playwright.sync_playwright() as driver:
        flags = [f"--disable-{name}" for name in QUIET.split()]
        browser = driver.chromium.launch(executable_path=chromium, args=[*flags, "--no-first-run"])
        tab = browser.new_page()

        def check(html, values=None, charset="utf-8"):
            url = f"{server.url}dir/page?q=old&page=3"
            body = f"<!doctype html><link rel=icon href=data:,>{html}"
            body = body.encode(charset, "xmlcharrefreplace")
            shown["page"] = Response(body, charset=charset)
            tab.goto(url)
            with tab.expect_navigation():
                tab.evaluate(FILL_AND_SEND, values or {})
            theirs = server.log[-1]
            form = read_forms(Page.from_bytes(url, body, f"text/html; charset={charset}"))[0]
            pressed = next((b for b in form.buttons if b.hint == "press"), None)
            ours = submission(form, values or {}, pressed)
            assert (ours.method, ours.url) == (theirs.method, server.url + theirs.target[1:])
            assert _without_boundary(ours.body) == _without_boundary(theirs.body)
            for name, value in ours.headers:
                sent = theirs.headers[name.lower()]
                assert _without_boundary(value.encode()) == _without_boundary(sent.encode())

        yield check
        browser.close()


def _without_boundary(text):
    return re.sub(rb"----\w*FormBoundary\w+", b"", text)


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_forms(compare, name):
    compare(AWKWARD[name])


@pytest.mark.parametrize(
    "charset", ["gbk", "gb2312", "gb18030", "big5", "shift_jis", "euc-kr", "iso-8859-1", "utf-16"]
)
def test_the_page_s_character_set(compare, charset):
    inside = f"<meta charset={charset}>{BOX}<input type=hidden name=_charset_>"
    compare(f"<form action=r>{inside}</form>", ODD, charset)


@pytest.mark.parametrize("accepted", ["big5", "nonsense windows-1251", "ISO-8859-2,UTF-8", "hex"])
def test_accept_charset(compare, accepted):
    inside = f"{BOX}<input type=hidden name=_charset_>"
    compare(f"<form action=r method=post accept-charset='{accepted}'>{inside}</form>", ODD)


def test_chosen_values_keep_the_order_of_their_controls(compare):
    compare(
        """<form action=r><input type=checkbox name=a value=1><input name=q>
        <input type=checkbox name=a value=2 checked><input type=checkbox name=a value=3>
        <input type=hidden name=b value=0><input type=checkbox name=b value=1>
        <select name=m multiple><option>x<option selected>y<option>z</select>
        <input type=radio name=r value=1 checked><input type=radio name=r value=2></form>""",
        {"a": ["3", "1"], "q": "a b", "b": "1", "m": ["z", "x"], "r": "2"},
    )


texts = st.text('ab 1&=+%"<\n茶é😀', max_size=4).map(escape)
names = st.sampled_from(["", "a", "b", "c[]", "茶 x"])
flags = st.sampled_from(["", "", "disabled", "checked selected", "checked multiple"])
kinds = st.sampled_from("text hidden checkbox radio number email date reset button file".split())
options = st.lists(st.builds("<option {}>{}".format, flags, texts), max_size=3).map("".join)
controls = st.one_of(
    st.builds('<input type={} name="{}" value="{}" {}>'.format, kinds, names, texts, flags),
    st.builds('<select name="{}" {}>{}</select>'.format, names, flags, options),
    st.builds('<textarea name="{}">{}</textarea>'.format, names, texts),
)
wrappers = st.sampled_from(["{}", "<div>{}</div>", "<fieldset disabled>{}</fieldset>"])


@settings(max_examples=25)
@given(
    st.lists(st.builds(str.format, wrappers, controls), min_size=3, max_size=10),
    st.sampled_from(["", "method=post", "method=post enctype=multipart/form-data"]),
    st.sampled_from(["utf-8", "gbk", "windows-1252"]),
    st.sampled_from(["", "<button name=go value=1></button>", "<input type=image name=go>"]),
)
def test_any_form(compare, inside, how, charset, button):
    compare(f"<form action=r {how}>{''.join(inside)}{button}</form>", charset=charset)
