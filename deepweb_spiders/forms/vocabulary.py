"""What forms say, in many languages, when they search and when they write."""

from deepweb_spiders.forms.lexicon import Lexicon

SEARCH = Lexicon(
    """
    *search* *srch* find finder lookup look_up query qry keyword* filter* refine update_results
    *suche* suchbegriff* suchwort suchform* suchfeld suchtext finden *recherch* cherche* trouve*
    filtr* busca* busque* buscador pesquis* procurar procura encontr* cerca ricerca* trova zoek*
    vind vinden sök söka sökord sökning søg søk søgeord søkeord søgning soeg hae haku* etsi leita
    szukaj* wyszuk* szukan* znajdź hled* vyhled* hľada* vyhľad* keres* caută căutare căutați ara
    arama bul traži* pretra* išči iskanje ieško* paiešk* meklē* otsi otsing cari pencarian carian
    tìm_kiếm tra_cứu kërko bilatu chwilio tafuta hanapin poisk поиск* найти искать ищем пошук*
    шукати знайти търс* претра* барај пребар* іздеу фильтр* подобрать αναζήτηση εύρεση بحث ابحث
    البحث جستجو تلاش חיפוש חפש खोज* ძებნა ძიება որոնել অনুসন্ধান தேடு 搜 查询 查詢 查找 查寻 检索
    檢索 筛选 篩選 关键词 关键字 關鍵 検索 探す さがす 絞り込 キーワード 검색 찾기 조회 ค้นหา
    """,
    unless="research besuch versuch",
)

# Captions that ask to see something, though not in so many words as "search".
SHOW = Lexicon("""
    go ok show view display list results sort apply check compare locate explore anzeigen zeigen
    los afficher voir trier ver mostrar ir vai mostra toon bekijk visa vis näytä pokaż zobraz*
    göster rodyti показать показати перейти 显示 顯示 查看 表示 보기
""")

# Captions of buttons that jump to one page where another button lists the results.
JUMP = Lexicon("""
    go lucky jump random glück chance suerte повезёт перейти 前往 进入 進入 手气 手氣 移動 이동
""")

# Captions of buttons that undo a search or page through it.
ASIDE = Lexicon("""
    reset clear cancel close back next previous prev more advanced help new_search zurücksetzen
    abbrechen réinitialiser annuler limpiar limpar cancelar annulla wissen сброс* очистить отмена
    重置 清空 清除 取消 高级 クリア リセット 초기화
""")

# Commands that change something on a site, or log a visitor in or out.
WRITE = Lexicon("""
    log_in log_on sign_in log_out log_off sign_out sign_up register join subscribe unsubscribe
    delete remove destroy erase purge edit save create add insert upload import publish post reply
    comment vote upvote downvote rate like follow unfollow watch unwatch buy purchase order_now
    place_order checkout pay donate bid book_now reserve cart basket wishlist confirm approve
    reject ban block rename move merge revert rollback restore undo install uninstall activate
    deactivate enable disable flag report_abuse renew invite share notify alert enroll enrol
    apply_now send_message mark_read mark_as archive_selected assign anmelden abmelden einloggen
    ausloggen registrieren abonnieren löschen entfernen bearbeiten speichern erstellen hinzufügen
    hochladen kaufen bestellen warenkorb abstimmen antworten connexion déconnexion connecter
    déconnecter inscrire inscription abonner désabonner supprimer modifier enregistrer créer
    ajouter acheter commander panier voter publier répondre entrar acceder iniciar_sesión
    cerrar_sesión salir registrar* suscrib* eliminar borrar editar guardar crear añadir agregar
    comprar carrito votar publicar comentar responder sair cadastr* assinar inscrever excluir
    apagar remover salvar criar adicionar carrinho accedi esci registrati iscriviti elimina
    modifica salva crea aggiungi acquista compra carrello vota inloggen uitloggen aanmelden
    afmelden inschrijven verwijder* bewerk* opslaan toevoegen kopen bestel winkelwagen logga_in
    logga_ut log_ind log_ud logg_inn logg_ut tilmeld prenumerera radera slet slett spara gem lagre
    köp køb kjøp kirjaudu poista tallenna osta tilaa zaloguj wyloguj zarejestruj zapisz usuń edytuj
    dodaj kup koszyk* głosuj přihlásit odhlásit prihlásiť odhlásiť smazat uložit přidat koupit
    košík* hlasovat belépés kilépés törlés mentés kosárba giriş çıkış kaydet kaydol sil ekle sepete
    satın_al șterge salvează adaugă cumpără hapus simpan tambah beli đăng_nhập đăng_xuất đăng_ký
    xóa войти вход выйти выход регистрация зарегистр* подпис* отписаться удалить редактировать
    править изменить сохранить создать добавить купить заказать оплатить корзин* голосовать
    проголосовать ответить увійти вийти видалити зберегти додати купити σύνδεση αποσύνδεση εγγραφή
    διαγραφή αποθήκευση αγορά دخول خروج تسجيل اشترك حذف حفظ تعديل إضافة شراء ورود התחבר התנתק הרשמה
    מחק שמור הוסף 登录 登錄 登入 登陆 登出 退出 注销 註銷 注册 註冊 订阅 訂閱 删除 刪除 编辑 編輯
    修改 保存 儲存 创建 建立 新建 添加 加入 上传 上傳 购买 購買 购物车 購物車 结算 支付 投票 点赞
    收藏 关注 监视 发表 發表 发布 發佈 回复 回覆 评论 留言 ログイン ログアウト 登録 削除 編集 作成
    追加 購入 注文 カート 投稿 購読 로그인 로그아웃 가입 삭제 수정 저장 등록 구매 장바구니 구독
    투표 เข้าสู่ระบบ ออกจากระบบ สมัคร บันทึก ซื้อ
""")

# Captions that refresh a list or change a record; the rest of the form must tell which.
UPDATE = Lexicon("""
    update change set done aktualisieren ändern actualiser mettre_à_jour actualizar cambiar
    atualizar aggiorna bijwerken обновить 更新 変更
""")

# Captions that send something, which may be a query or a message.
SEND = Lexicon("""
    send senden absenden abschicken envoyer enviar invia verstuur* verzend* skicka lähetä wyślij
    odeslat odoslať küld* gönder trimite kirim gửi отправить надіслати αποστολή إرسال ارسال שלח
    发送 發送 送信 보내기
""")

EMAIL = Lexicon("""
    *email* e_mail mail mailaddr* courriel correo epost e_post eposta sähköposti* paštas почта
    почты мейл емейл البريد ایمیل אימייל 邮箱 郵箱 邮件 郵件 電郵 メール 이메일 อีเมล
""")

PASSWORD = Lexicon("""
    *password* *passwd* pwd pass passphrase passwort kennwort mot_de_passe contraseña senha
    wachtwoord lösenord salasana hasło heslo jelszó şifre пароль 密码 密碼 パスワード 비밀번호
""")

PAYMENT = Lexicon("""
    cvv cvc iban credit_card cc_number cc_num cc_exp card_holder card_expiry kreditkarte* billing
    信用卡
""")

MESSAGE = Lexicon("""
    message msg comment* body feedback enquiry inquiry question reply review nachricht kommentar*
    mitteilung mensaje mensagem comentario* messaggio commento bericht reactie wiadomość zpráva
    üzenet mesaj viesti meddelande сообщение комментарий отзыв вопрос 留言 评论 評論 消息 コメント
    댓글
""")

PHONE = Lexicon("*phone* tel mobile telefon* téléphone teléfono телефон* 电话 電話 手机 전화")

QUANTITY = Lexicon("qty quantity quantité cantidad quantidade quantità menge количество 数量 數量")

# What a form is about when it writes, as its address or its own name tells.
WRITING_PURPOSE = Lexicon("""
    *login* log_in sign_in logon *logout* *signup* sign_up register registration *subscri* alert
    alerts saved *newsletter* mailing* optin contact contacts kontakt contacto contato feedback
    enquiry inquiry guestbook comment comments reply forgot* recover* *password* cart basket
    *checkout* *addtocart* payment donate donation poll vote survey upload set settings preferences
    prefs
""")

# The usual names of the box for keywords.
QUERY_NAMES = frozenset(
    "q s k p qs qt kw wd query keyword keywords key keys search searchterm searchterms searchtext "
    "searchword searchstring term terms word words fulltext lookfor".split()
)
