"""Word lists as features, which carry the classifier to languages that it was not trained on."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import pairwise

from deepweb_spiders.forms import vocabulary
from deepweb_spiders.forms.lexicon import Lexicon

_TOPICS = {
    "search": vocabulary.SEARCH,
    "write": vocabulary.WRITE,
    "send": vocabulary.SEND,
    "email": vocabulary.EMAIL,
    "password": vocabulary.PASSWORD,
    "message": vocabulary.MESSAGE,
    "phone": vocabulary.PHONE,
    "person": Lexicon("""
        your_name first_name last_name full_name fname lname surname vorname nachname prénom
        apellido* cognome имя фамилия birth* dob gender 姓名 名前 이름
    """),
    "narrow": Lexicon("""
        sort* *sortby* order_by *perpage* per_page page_size limit tri ordenar ordina* сортир* 排序
        categor* kategor* категор* min max price* preis prix precio prezzo цена year make model
        region brand genre author type results
    """),
    "quantity": vocabulary.QUANTITY,
    "login": Lexicon("""
        *login* *openid* oauth log_in logon log_on sign_in einloggen connexion connecter identifi*
        entrar acceder ingresar iniciar_sesión accedi inloggen logga_in log_ind kirjaudu zaloguj*
        přihlás* prihlás* belépés giriş войти вход увійти авториз* 登录 登入 登陆 ログイン 로그인
    """),
    "remember": Lexicon("""
        *remember* autologin persistent stay keep merken souvenir recordar* lembrar ricorda*
        onthoud* zapamiętaj запомнить 记住 自动登录
    """),
    "user": Lexicon("""
        user *username* userid nick* benutzer* utilisateur pseudo usuario utente gebruiker* логин
        пользовател* 用户 帐号 账号 ユーザー 아이디
    """),
    "register": Lexicon("""
        regist* *register* *signup* sign_up join create créer crear criar cadastr* inscri* rejestr*
        zarejestr* регистр* зарегистр* реєстр* 注册 註冊 会員登録 가입
    """),
    "confirm": Lexicon(
        "confirm* repeat retype again wiederhol* bestätig* repet* повтор* подтвер* 确认"
    ),
    "recover": Lexicon("""
        *forgot* *lost* *recover* *reset* remind* retriev* restore resend *vergessen* oubli* olvid*
        recuper* esquec* dimentic* vergeten przypomn* zapomen* забыл* восстанов* напомн* 忘记 找回
        忘れ
    """),
    "newsletter": Lexicon("""
        *newsletter* *subscri* mailing* *mailchimp* optin opt_in feedburner abonn* suscri* boletín
        assin* iscriv* nieuwsbrief nyhetsbrev nyhedsbrev hírlevél feliratk* odběr* bülten подпис*
        рассылк* 订阅 購読 メルマガ 구독
    """),
    "contact": Lexicon("""
        *contact* kontakt* contat* *feedback* enquir* inquir* subject betreff sujet objet asunto
        assunto oggetto onderwerp temat тема обратн* связ* 联系 問い合わせ 문의
    """),
    "order": Lexicon("""
        cart *addtocart* basket bag buy purchase checkout order product* sku warenkorb kaufen
        bestell* panier acheter carrito comprar carrinho carrello winkelwagen koszyk* košík* kosár*
        pay paypal* webscr acquist* оплат* 구매 корзин* купить заказ* 购物车 购买 カート
    """),
    "poll": Lexicon("""
        poll* vote voting survey answer* umfrage sondage encuesta enquete anket* голос* опрос* 投票
    """),
    "setting": Lexicon(
        "lang language* locale currency style* theme jump sprache langue idioma язык"
    ),
}


_LEXICONS = _TOPICS.values()
_WORDS = frozenset(word for lexicon in _LEXICONS for word in lexicon.words)
_STARTS = frozenset(prefix[:3] for lexicon in _LEXICONS for prefix in lexicon.prefixes)
_PART = re.compile("|".join(part for lexicon in _LEXICONS for part in lexicon.parts))
_PAIRS = frozenset(pair for lexicon in _LEXICONS for pair in lexicon.pairs)
_PREFIXES = tuple(prefix for lexicon in _LEXICONS for prefix in lexicon.prefixes)


def topics_in(words: tuple[str, ...]) -> set[str]:
    found: set[str] = set().union(*map(_topics_of, words))
    if not _PAIRS.isdisjoint(pairwise(words)):
        found.update(name for name, lexicon in _TOPICS.items() if lexicon.has_phrase(words))
    return found


@lru_cache(maxsize=32768)
def _topics_of(word: str) -> tuple[str, ...]:
    # Most words belong to no topic, and one test over all the lists tells that.
    if word in _WORDS or (word[:3] in _STARTS and word.startswith(_PREFIXES)) or _PART.search(word):
        return tuple(name for name, lexicon in _TOPICS.items() if lexicon.has(word))
    return ()
