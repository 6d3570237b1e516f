"""Which forms may be sent. None of these is among the classifier's training pages."""

import pytest

from deepweb_spiders.forms.buttons import default_button
from deepweb_spiders.forms.detect import detect_interfaces
from deepweb_spiders.forms.submit import submission
from deepweb_spiders.page.page import Page
from tests.support.forms import interface_in

TOKEN = '<input type=hidden name=csrf_token value="a81f0c2e77d94b1c9e">'
STATE = "<input type=hidden name=__VIEWSTATE value=dDwtMTA4><input type=hidden name=__EVENTTARGET>"


def post(action, inside, button):
    return f'<form method=post action="{action}">{TOKEN}{inside}<button>{button}</button></form>'


def get(action, inside, button):
    return f'<form action="{action}">{inside}<button>{button}</button></form>'


def boxes(*labels):
    return "".join(
        f"<p><label>{label} <input name={label.lower().replace(' ', '_')}></label>"
        for label in labels
    )


def menu(name, *options):
    return f"<select name={name}>{''.join(f'<option>{o}' for o in options)}</select>"


def area(name, label=""):
    return f"<p><label>{label}<textarea name={name}></textarea></label>"


READS = {
    "advanced search with a token and a textarea": post(
        "/advanced-search", boxes("Title", "Author") + area("comments", "Description"), "Search"
    ),
    "catalogue that posts to its own page": post("", boxes("Title", "Author", "ISBN"), "Search"),
    "catalogue with a plain address": post("/opac/list.do", boxes("Title", "Creator"), "Find"),
    "one box that posts": post("/results", "<input name=q>", "Go"),
    "list of accession numbers": post("/lookup", area("ids", "Identifiers"), "Look up"),
    "staff directory": post("/people", boxes("First name", "Last name", "Department"), "Search"),
    "directory by address": post("/members/search", boxes("Name", "Email", "Phone"), "Search"),
    "tracker query": get(
        "/buglist.cgi",
        boxes("Summary", "Comment", "Reporter email") + menu("status", "Open", "Closed"),
        "Search",
    ),
    "tracker filter": get(
        "/issues", menu("status", "open", "closed") + menu("priority", "low", "high"), "Apply"
    ),
    "tracker query with a save button": (
        '<form method=post action="/query" id=query>'
        + boxes("Summary contains")
        + "<button name=search>Search</button><button name=save>Save query</button>"
    ),
    "forum search": post(
        "/index.php?action=search2",
        "Search for <input name=search> By user <input name=userspec>",
        "Search",
    ),
    "wiki search": get(
        "/start", "<input type=hidden name=do value=search><input name=id>", "Search"
    ),
    "shop search": get(
        "/", "<input type=search name=s><input type=hidden name=post_type value=product>", "Search"
    ),
    "no button": "<form action=/find><input name=term></form>",
    "no words at all": "<form action=/s><input name=q><button><svg></svg></button></form>",
    "dictionary": get("/cgi-bin/dict", "Word: <input name=word>", "Define"),
    "german": post("/katalog", boxes("Titel", "Verfasser"), "Suchen"),
    "chinese": post("/list.asp", "书名 <input name=sm> 作者 <input name=zz>", "查 询"),
    "japanese": post("/list.cgi", "書名 <input name=a1>", "検索する"),
    "korean": post("/board/list", "<input name=stx>", "검색"),
    "arabic": post("/results", "<input name=t>", "بحث"),
    "turkish": post("/sonuc", "<input name=kelime>", "Ara"),
    "greek": post("/list", "Τίτλος <input name=t>", "Αναζήτηση"),
    "sent by a script": "<form action='javascript:void(0)'><input type=search name=q></form>",
}

WRITES = {
    "login": post("/session", "<input name=u><input type=password name=p>", "Go"),
    "login with a decoy": post("/search", "<input name=q><input type=password name=p>", "Search"),
    "first step of a login": post("/identify", boxes("Username"), "Next"),
    "new ticket": post("/newticket", boxes("Summary", "Keywords") + area("description"), "Create"),
    "new ticket with only a preview": post("/login", boxes("Title") + area("icomment"), "Preview"),
    "new ticket with a decoy": post("/search", boxes("Summary") + area("comment"), "Submit"),
    "new ticket with a lookup": post(
        "/report",
        boxes("Summary") + area("body") + "<button name=dup>Find duplicates</button>",
        "Submit report",
    ),
    "comment": post("/entry/4", area("text"), "OK"),
    "comment by GET": get("/guestbook.cgi", boxes("Name") + area("t"), "OK"),
    "one-line comment": post("/shout", "<input name=text>", "OK"),
    "edit": post("/w/Page", area("source") + "<button name=p>Preview</button>", "Save page"),
    "edit of metadata": post("/items/4", boxes("Title", "Keywords", "Author"), "Update"),
    "edit of keywords": post("/items/4/meta", boxes("Keywords"), "Update"),
    "tagging": post("/items/4/tags", boxes("Keywords"), "Submit"),
    "search settings": post(
        "/settings/search", menu("per_page", 10, 20) + menu("lang", "en", "de"), "Save"
    ),
    "search preferences": post("/preferences", menu("per_page", 10, 20), "Update"),
    "saved search": post("/search/saved", "<input name=q>", "Save this search"),
    "search alert": post("/search/alerts", "<input name=q><input name=email>", "Notify me"),
    "search and replace": post("/tools", boxes("Search", "Replace with"), "Search and replace"),
    "reindex": post("/admin/search", "", "Rebuild search index"),
    "enquiry": post("/help", boxes("Name", "Email") + area("query", "Your query"), "Submit Query"),
    "one-line enquiry": post("/ask", boxes("Your query"), "Send"),
    "research enquiry": post("/research/request", boxes("Topic"), "Submit"),
    "account finder": post("/recover", boxes("Email"), "Find my account"),
    "account search": post("/login/identify", boxes("Email or phone"), "Search"),
    "newsletter": get("/list", "<input name=email>", "Go"),
    "unsubscribe": get("/lists", "<input name=address>", "Unsubscribe"),
    "cart": get("/shop", menu("size", "S", "M") + menu("colour", "red", "blue"), "Add to bag"),
    "cart by a hidden field": get(
        "/shop", "<input type=hidden name=add-to-cart value=7>" + menu("sort", "a", "b"), "Go"
    ),
    "poll": get("/p", "<input type=radio name=a value=1><input type=radio name=a value=2>", "Vote"),
    "delete by a hidden field": get(
        "/index.php", "<input type=hidden name=action value=delete><input name=q>", "Search"
    ),
    "delete by method": post(
        "/search", "<input type=hidden name=_method value=DELETE><input name=q>", "Search"
    ),
    "logout": post("/logout", "", "Go"),
    "upload": post("/search", "<input name=q><input type=file name=f>", "Search"),
    "payment": post("/search", "<input name=q><input name=cvv>", "Search"),
    "mail": "<form action='mailto:a@site.example'><input name=q><button>Search</button></form>",
    "broken address": get("//site.example:x/search", "<input name=q>", "Search"),
    "unknown language": post("/x", "<input name=a>", "Ziqqa"),
    "chinese message": post("/gb.asp", "姓名 <input name=xm> 内容 <input name=nr>", "提交"),
    "russian call-back": get("/ok.php", "Имя <input name=a> Телефон <input name=b>", "Отправить"),
    "whole page with no search": (
        f"<form method=post>{STATE}<input name=ctl00$txtName><button name=ctl00$b>OK</button>"
    ),
}


@pytest.mark.parametrize("name", READS)
def test_a_form_that_reads_is_sent(name):
    interface = interface_in(READS[name])
    assert (interface.kind, interface.refusal) == ("search", None)


@pytest.mark.parametrize("name", WRITES)
def test_a_form_that_may_write_is_not(name):
    assert not interface_in(WRITES[name]).submittable


def test_a_whole_page_form_is_sent_only_with_its_search_button():
    interface = interface_in(f"""<form method=post id=aspnetForm>{STATE}
        <p>Newsletter <input name=ctl00$news$txtEmail>
        <input type=submit name=ctl00$news$btnJoin value=Subscribe>
        <p><input name=ctl00$top$txtSearch><input type=submit name=ctl00$top$btnSearch value=Go>
        <p><input type=submit name=ctl00$item$btnBuy value="Add to cart"></form>""")
    assert interface.submittable
    assert interface.roles["ctl00$top$txtSearch"] == "keyword"
    assert interface.roles["ctl00$news$txtEmail"] == "fixed"
    body = submission(interface.form).body
    assert b"btnSearch=Go" in body
    assert b"btnJoin" not in body
    assert b"btnBuy" not in body


def test_a_link_that_posts_back_is_a_search_button():
    interface = interface_in(f"""<form method=post>{STATE}<input name=c$txtKeywords>
        <a href="javascript:__doPostBack('c$lnkOut','')">Log out</a>
        <a href="javascript:__doPostBack('c$lnkGo','')">Search</a></form>""")
    assert interface.submittable
    assert b"__EVENTTARGET=c%24lnkGo&" in submission(interface.form).body


@pytest.mark.parametrize(
    "buttons",
    [
        "<input type=submit name=go value=Go><input type=submit name=this value=Search>",
        "<button name=btnI>I'm feeling lucky</button><button name=this>Show results</button>",
        "<input type=submit name=go value=前往><input type=submit name=this value=搜索>",
        "<button name=x>Clear search</button><button name=this>OK</button>",
        "<button name=x>Save search</button><button name=this>Search</button>",
        "<button name=x formaction=/delete>Search</button><button name=this>OK</button>",
        "<input type=submit name=this value=Search><input type=submit name='>' value=Next>",
        "<button name=x>Advanced search</button><button name=this>Search</button>",
    ],
)
def test_the_default_button_lists_results(buttons):
    assert default_button(interface_in(f"<form><input name=q>{buttons}</form>").form).name == "this"


def test_filters_that_are_applied_by_get_are_sent_and_by_post_are_not():
    controls = (
        "<label>Title <input name=title></label><label>Topic <select name=topic>"
        '<option value="All">- Any -<option value=1>Water<option value=2>Soil</select></label>'
        "<input type=submit value=Apply>"
    )
    for method, is_sent in (("get", True), ("post", False)):
        html = f'<form action="/publications" method="{method}">{controls}</form>'
        assert detect_interfaces(Page("http://site.example/", html))[0].submittable is is_sent


def test_a_button_that_drops_a_row_of_the_query_is_not_pressed():
    rows = boxes("Title") + "<input type=submit name=rm_filter_0 value=&ndash;>"
    interface = interface_in(get("/search", rows, "+"))
    assert submission(interface.form, {"title": "fog"}).url.endswith("/search?title=fog")
