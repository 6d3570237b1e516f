"""Commands in web addresses: `/posts/3/delete`, `?action=edit`, `?add-to-cart=7`."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import unquote_plus

from deepweb_spiders.forms.hidden import ROUTING_NAMES
from deepweb_spiders.forms.lexicon import terms, word_set

_COMMANDS = word_set("""
    logout logoff signout signoff delete del remove destroy erase purge edit create add insert save
    upload reply vote upvote downvote unlike unfollow unwatch subscribe unsubscribe buy checkout
    cart basket wishlist approve reject unban unblock rename revert rollback undelete undo
    unprotect activate deactivate disable uninstall append attach markpatrolled newreply newthread
    posting markread abmelden ausloggen löschen loeschen entfernen bearbeiten speichern erstellen
    hinzufügen kaufen bestellen warenkorb abstimmen abonnieren déconnexion déconnecter supprimer
    modifier ajouter créer acheter panier voter abonner désabonner salir desconectar eliminar
    borrar editar crear añadir agregar comprar carrito votar suscribirse sair excluir apagar
    remover criar adicionar carrinho esci elimina modifica aggiungi acquista carrello vota
    uitloggen afmelden verwijder verwijderen bewerk bewerken toevoegen winkelwagen radera redigera
    slet rediger poista muokkaa wyloguj usuń edytuj dodaj koszyk odhlásit smazat upravit košík
    kilépés törlés çıkış sil düzenle hapus keluar выйти выход удалить редактировать править
    изменить создать добавить купить корзина корзину голосовать подписаться отписаться следить
    вийти видалити редагувати خروج حذف تعديل התנתק מחק
""")
# Also nouns and titles: commands only as an action's value, after an id, or before their object.
_WEAK_COMMANDS = word_set("""
    new watch follow like favorite favourite bookmark flag ban block move protect lock unlock close
    reopen restore update modify cancel confirm rate submit publish merge reset clear trash mark
    toggle set purchase pay bid renew reserve enable install join leave report hide star fork
    retire enter
""")
_OBJECTS = word_set("""
    account address all answer article attachment bag book bug comment confirm discussion do entry
    event file form forum from id image issue it item list me message my now page photo post
    product profile question read record review section session source spam task the this thread
    ticket tkt to topic up down user watchlist wiki a an in den au al zum в ajax wp se
""")
_WRITABLE = word_set("""
    account accounts address addresses bug bugs comment comments discussions issue issues message
    messages order orders page pages post posts project projects pull pulls question session
    sessions thread threads ticket tickets topic topics user users wiki tkt read
""")
# Folders whose members are named after their subject, which may be any word.
CONTENT_FOLDERS = word_set("""
    wiki entry entries article articles word words term terms define definition definitions
    dictionary dict glossary encyclopedia doc docs documentation manual man reference api function
    functions commands help tag tags tagged category categories search title titles package
    packages
""")
_VERBS = _COMMANDS | _WEAK_COMMANDS
_KNOWN = _VERBS | _OBJECTS
_GLUED_LAST = _COMMANDS | {"new"}
_BEGINNINGS = {word[:3] for word in _KNOWN} | {f"do{word[0]}" for word in _COMMANDS}
_PHRASE_STARTS = word_set("log logg logga sign check cerrar")
_PAGE_NAMES = frozenset({"page", "p", "title", "go", "section", "main_page", "form", "c", "m"})
_SPLIT_COMMAND = re.compile(r"\b(log|sign|check) (out|off)\b|\b(?:logga|logg|log) u[td]\b")
_UNSPACED_COMMAND = re.compile(
    r"(?:用户|用戶|确认|立即|取消|我要)?(?:退出|登出|注销|註銷|删除|刪除|编辑|編輯|修改|创建|新建|添加|上传|购买|購買|加入购物车|"
    r"加入購物車|投票|点赞|收藏|关注|监视|監視|订阅|訂閱|回复|移动|ログアウト|削除|編集|作成|購入|カートに入れる|"
    r"로그아웃|삭제|수정|편집|구매|장바구니)(?:登录|登錄|账户|帐户|账号|页面|本页|源代码|文件|する|하기)?"
)
_EXTENSION = re.compile(r"\.(?:php\d?|aspx?|ashx|jspa?|do|action|cgi|pl|py|cfm|s?html?|json)$")
_ADDRESS = re.compile(r"(?:[^:/?#]+://[^/?#]*)?([^?#]*)\??([^#]*)")
_READING_QUERY = re.compile(
    r"(?:(?:(?:page|p|start|offset)=\d+|(?:highlight|sort|q)=[^&]*)(?:&|$))*"
)
_DOCUMENT = re.compile(r"\.(?:pdf|docx?|xlsx?|txt|csv|zip|jpe?g|png|gif|mp[34])$", re.I)
_DIGIT = re.compile(r"\d")
_STRONG, _WEAK = 2, 1


def address_command(url: str) -> str | None:
    """The part of an address that tells the server to change something, if one does."""
    path, query = path_and_query(url)
    for pair in query.replace(";", "&").split("&") if query else ():
        if parameter_commands(pair[:200]):
            return unquote_plus(pair)[:60]
    if _DOCUMENT.search(path[-6:]) and not query:
        return None
    return _path_command(path, not _READING_QUERY.fullmatch(query))


def path_and_query(url: str) -> tuple[str, str]:
    parts = _ADDRESS.match(url)
    return (parts[1], parts[2]) if parts else ("", "")


def is_command(text: str) -> bool:
    """Whether a text is a command and its object, such as "Delete this post", and no more."""
    return _strength(text[:80]) == _STRONG


@lru_cache(maxsize=8192)
def parameter_commands(pair: str) -> bool:
    """Whether one `name=value` of a query is a command."""
    name, equals, value = unquote_plus(pair).partition("=")
    lowered = name.lower().removeprefix("@")
    if lowered == "_method" and value.lower() in ("put", "patch"):
        return True
    if lowered in ROUTING_NAMES:
        if "/" in value:
            return _path_command(value, True) is not None
        if lowered in ("view", "a", "r", "option"):  # these also hold "new", "watch" and the like
            return is_command(value)
        return _strength(value) > 0 or not _COMMANDS.isdisjoint(terms(value))
    if lowered in _PAGE_NAMES:
        return _is_special_command(value) or (lowered != "title" and is_command(value))
    if terms(name) in (("checkout",), ("check", "out")):  # the last day of a stay
        return False
    return is_command(name) and not (equals and value.lower() in ("", "0", "false", "no"))


@lru_cache(maxsize=4096)
def _path_command(path: str, has_query: bool) -> str | None:
    segments = [segment.partition(";")[0] for segment in path.split("/") if segment]
    for index, written in enumerate(segments):
        strength = _segment_strength(written[:200])
        if not strength:
            continue
        segment = unquote_plus(written)
        before = segments[index - 1].lower() if index else ""
        is_last = index == len(segments) - 1
        if strength == _WEAK:
            follows_id = bool(_DIGIT.search(before)) and segment != "new"
            if is_last and (follows_id or (segment.islower() and before in _WRITABLE)):
                return segment
        elif before == "search":
            continue  # the words searched for
        elif ":" in segment or has_query or not is_last or not _is_entry(segment, segments[:index]):
            return segment[:60]
    return None


def _is_entry(segment: str, folders: list[str]) -> bool:
    """Whether a path's last part is the name of a document, as in `/wiki/Delete`."""
    if folders and folders[-1].lower() in CONTENT_FOLDERS:
        return True
    if folders[-1:] == ["index.php"] and segment.istitle():
        return not segment.startswith(("Log", "Sign"))
    is_static = segment.endswith((".html", ".htm")) and not _DIGIT.search(segment)
    return is_static and not CONTENT_FOLDERS.isdisjoint(map(str.lower, folders))


@lru_cache(maxsize=8192)
def _segment_strength(written: str) -> int:
    segment = _EXTENSION.sub("", unquote_plus(written))
    return _STRONG if _is_special_command(segment) else _strength(segment)


def _is_special_command(title: str) -> bool:
    """Wikis keep their tools in a namespace, as in `Special:UserLogout`."""
    namespace, colon, name = title.partition(":")
    is_tool = namespace.lower().startswith(("spe", "spé", "espe", "служеб", "特殊", "特別", "특수"))
    return bool(colon) and is_tool and is_command(name.partition("/")[0])


@lru_cache(maxsize=8192)
def _strength(text: str) -> int:
    found = terms(text)
    if not 0 < len(found) <= 5:
        return 0
    if len(found) == 1 and _UNSPACED_COMMAND.fullmatch(found[0]):
        return _STRONG
    if found[0] not in _PHRASE_STARTS and _unglued(found[0])[0] not in _KNOWN:
        return 0
    joined = _SPLIT_COMMAND.sub("logout", " ".join(found)).replace("cerrar sesion", "logout")
    words = [part for word in joined.split() for part in _unglued(word)]
    rest = [word for word in words if word not in _OBJECTS]
    if not rest or not _VERBS.issuperset(rest):
        return 0
    if not _COMMANDS.isdisjoint(rest):
        return _STRONG
    if len(words) == 1:
        return _WEAK
    # "New ticket" makes one and "watch this page" subscribes, but "new book" and "watch now" show.
    has_object = not _WRITABLE.isdisjoint(words) and not (rest == ["new"] and words[-1][-1] == "s")
    return _STRONG if has_object and (words[0] in rest or rest == ["new"]) else 0


def _unglued(word: str) -> tuple[str, ...]:
    """Split a command from its object in names such as `useredit` and `addtocart`."""
    if word not in _KNOWN and word[:3] in _BEGINNINGS:
        for cut in range(2, min(len(word) - 2, 12)):
            head, tail = word[:cut], word[cut:]
            if head in _VERBS:
                if tail in _OBJECTS:
                    return head, tail
                if tail.removeprefix("to") in _COMMANDS:
                    return head, tail.removeprefix("to")
            elif head in _OBJECTS and (cut > 2 or head == "do") and tail in _GLUED_LAST:
                return head, tail
    return (word,)
