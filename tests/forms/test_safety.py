import pytest

from deepweb_spiders.forms.model import Control
from deepweb_spiders.forms.safety import button_refusal, link_refusal

SITE = "http://site.example"


@pytest.mark.parametrize(
    "target",
    """
    /logout /user/logout.php /accounts/log-out/ /users/sign_out /Account/LogOff /login?logout=1
    /ucp.php?mode=logout&sid=3 /wp-login.php?action=logout /index.php?title=Special:UserLogout
    /wiki/Special:CreateAccount /wiki/Special:MovePage/Tea /posts/3/delete /delete/3
    /item/delete?id=3 /deleteComment.do?id=2 /admin/book/edit/4 /tags/delete/3 /wiki/edit/Tea
    /wiki/edit?page=Tea /wiki/Tea/edit /wiki/Tea/_edit /tktedit/ab12 /tktnew /newticket
    /wikiedit?name=Tea /issues/new /projects/x/issues/new?tracker=1 /doku.php?id=tea&do=edit
    /w?title=Tea&action=edit&redlink=1 /w?action=purge /w?action=watch /w?action=rollback&from=a
    /w?action=submit /w?veaction=edit /w?action=markpatrolled /threads/tea.12/watch /t/12/subscribe
    /posts/9/like /vote?id=3&how=up /q/3/upvote /?add-to-cart=12 /cart/add/3
    /checkout/cart/add/product/3 /buy/12 /addtocart.aspx?p=1 /index.php?route=checkout/cart/add
    /posting.php?mode=reply&t=3 /newreply.php?t=3 /item?id=3&delete=1 /list;jsessionid=1/remove/3
    /konto/abmelden /beitrag/3/l%C3%B6schen /compte/deconnexion /panier/ajouter/3
    /item/3/%E5%88%A0%E9%99%A4 /unsubscribe?u=3 /issue?@action=retire /toggleread/3 /enter_bug.cgi
    /bug_report_page.php?action=add /index.php?main_page=logoff
    /index.php?title=%E7%89%B9%E6%AE%8A:%E7%94%A8%E6%88%B7%E9%80%80%E5%87%BA
    """.split(),
)
def test_an_address_that_commands_is_refused(target):
    assert link_refusal(SITE + target)


@pytest.mark.parametrize(
    "text",
    "Log out|Sign Out|Logout (ann)|Delete|Delete this post|[edit]|Edit source|New ticket|"
    "Buy now|Vote up|Watch this page|Unsubscribe|Abmelden|Se déconnecter|Cerrar sesión|"
    "Add to cart|Выйти|退出登录|删除|加入购物车|ログアウト|삭제".split("|"),
)
def test_a_text_that_commands_is_refused_when_the_address_says_nothing(text):
    assert link_refusal(f"{SITE}/x.php?i=3&k=1", text)


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("/wiki/Delete", "Delete"),
        ("/wiki/Edit_distance", "Edit distance"),
        ("/wiki/Shopping_cart", "Shopping cart"),
        ("/index.php?title=Delete", "Delete"),
        ("/index.php/Delete", "Delete"),
        ("/doku.php?id=delete", "delete"),
        ("/entries/delete.html", "delete"),
        ("/entries/17.html", "logout"),
        ("/entries/17.html?highlight=key", "delete"),
        ("/entries/edit.html?highlight=text", "edit"),
        ("/docs/sql/commands/delete.html", "DELETE"),
        ("/tktview/ab12cd", "purge"),
        ("/show_bug.cgi?id=4", "Delete"),
        ("/book/12", "Vote"),
        ("/search?q=logout", "logout"),
        ("/search?q=delete&page=2", "2"),
        ("/search/delete?page=2", "Next"),
        ("/search/delete/page/2", "Next"),
        ("/search?add=&q=tea&remove=", "Next"),
        ("/tags/vote", "vote"),
        ("/blog/how-to-delete-a-file", "How to delete a file"),
        ("/news/vote-count-begins", "Vote count begins"),
        ("/new", "New"),
        ("/videos/new?page=2", "New videos"),
        ("/watch/a1b2", "Watch"),
        ("/watch?v=a1b2", "Watch now"),
        ("/clip/77", "Watch video"),
        ("/list?sort=votes&view=new", "Votes"),
        ("/list?type=buy&page=2", "2"),
        ("/list?mode=all&action=search", "All"),
        ("/editors/3", "Editors"),
        ("/hotels?checkIn=2030-01-02&checkOut=2030-01-04&page=2", "2"),
        ("/upload/2020/report.pdf", "Report"),
        ("/address", "Address"),
        ("/credits", "Credits"),
        ("/places/del-mar", "Del Mar"),
        ("/login", "Log in"),
        ("/w?title=Special:Search&search=edit&offset=20", "next 20"),
    ],
)
def test_content_is_followed_whatever_its_title(target, text):
    assert link_refusal(SITE + target, text) is None


@pytest.mark.parametrize(
    ("button", "is_refused"),
    [
        (Control("", "submit", label="Delete selected"), True),
        (Control("", "submit", label="Save this search"), True),
        (Control("", "submit", label="In den Warenkorb"), True),
        (Control("btnDelete", "submit", label="OK"), True),
        (Control("", "image", hint="add_to_cart.png"), True),
        (Control("", "submit", label="OK", action=f"{SITE}/items/3/delete"), True),
        (Control("", "submit", label="Search comments"), False),
        (Control("ctl00$login$next", "submit", label="Next"), False),
        (Control("", "submit", hint="btn btn-block"), False),
        (Control(">", "submit", label=">"), False),
    ],
)
def test_buttons(button, is_refused):
    assert (button_refusal(button) is not None) == is_refused
