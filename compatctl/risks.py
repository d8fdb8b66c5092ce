"""What the words of a control or an address say that it does.

No list of words makes a crawl safe. Holding back its writes does that, and these guard what is left: links that
change data, and a crawl that is allowed to write.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Literal
from urllib.parse import unquote

Risk = Literal["deletes", "signs out", "pays", "changes a password", "changes data"]

# In English, Spanish, German, French, Portuguese, Italian, Dutch, Polish, Russian, Turkish and Indonesian, as
# beginnings of words; and after `;` in Japanese, Chinese, Korean, Arabic and Persian, which match anywhere.
_STEMS: dict[Risk, str] = {
    "deletes": r"""delet, del\b, rm\b, remov, destroy, trash, eras, discard, purg, wipe, drop\b(?! ?(down|zone|here|files?)),
        truncat, clear, reset, flush, prun, revok, deactivat, unsubscrib, uninstall, terminat, unlink, kill, shut ?down,
        empty (the )?(bin|cart|basket|all), (close|cancel) (my |the |your )?(account|subscription), dlt\b,
        elimin, borr, quitar, suprim, vaciar, destru, restablec, dar(se|me)? de baja,
        lo?e?sch, entfern, leeren, zuru?e?cksetz, verwerf, vernicht, papierkorb, ku?e?ndig, abbestell,
        supprim, suppr\b, effac, retir, vider, detrui, reinitialis, corbeille, desinscri, resili,
        exclu, apag, limpar, lixeira, redefin, esvaziar, cancell?a\b, rimuov, svuot, cestino, azzer, disiscri,
        verwijder, wissen, wis\b, leegmaken, prullenbak, usun, usuw, s?kasuj, skasow, wyczysc, wypisz,
        удал, стер(еть|ите), сотри, очист, сброс, уничтож, отпис, udal, sil\b, silme, kaldır, temizle, hapus;
        削除, 消去, 消す, 破棄, 退会, 解約, 初期化, リセット, ゴミ箱, 删除, 刪除, 移除, 清空, 清除, 重置, 销毁, 삭제, 제거, حذف, 🗑""",
    "signs out": r"""log ?(out|off), sign ?(out|off), end session, cerrar ?sesion, salir, desconect, abmeld, auslog,
        deconne, sair\b, terminar sessao, encerrar sessao, esci\b, disconnett, uitlog, afmeld, wylog, выйти, выход,
        c[ıi]k[ıi]s, keluar; ログアウト, サインアウト, 退出, 登出, 注销, 로그아웃, خروج""",
    "pays": r"""pay\b, payment\b, paypal, buy, purchas, check ?out, donat, subscribe, upgrade, transfer, refund, withdraw,
        charge\b, (place|confirm|submit|complete) (my |your |the )?order, order now, cc (number|csc), card number, cvc, cvv,
        iban, pagar, pago\b, compra, reembols, (realizar|confirmar|finalizar) pedido, (be)?zahl(en|ung), kauf, kasse,
        bestell(en|ung ab), u?e?berweis, erstatt, spend(en|e)\b, paye[rz], paiement, achet, commander, rembours, virement,
        pagament, paga\b, pagare, acquist, rimbors, beta(al|len), koop\b, kopen, afreken, terugbeta, zap[łl]a[cc], kup\b,
        kupuj, zamaw, zamow, p[łl]atnosc, оплат, купит, оформить заказ, пожертв, ode(me)?\b, sat[ıi]n al, bayar, beli\b;
        支払, 購入, 決済, 注文, 返金, 支付, 购买, 付款, 结算, 退款, 결제, 구매, ادفع, شراء, پرداخت""",
    "changes a password": r"""(change|update|set|new|current|old) (my |your |the )?(password|passwd|pwd), password (change|new),
        passwd\b, (cambiar|nueva) (la )?contrasena, contrasena (nueva|actual), (neues|altes|aktuelles) (pass|kenn)wort,
        (pass|kenn)wort a?e?ndern, (nouveau|ancien|changer (le|de)) mot de passe, (nova|alterar|trocar) senha, senha atual,
        (nuova|cambia|vecchia) password, (nieuw|huidig) wachtwoord, wachtwoord wijzigen, (nowe|zmien|obecne) has[łl]o,
        (новый|текущий|старый|сменить|изменить) пароль, yeni sifre; 新しいパスワード, パスワード変更, パスワードの変更,
        現在のパスワード, 新密码, 修改密码, 새 비밀번호""",
    "changes data": r"""cancel, archiv(e\b|ar|ier|er\b|ia\b), ban\b, block\b, disabl, suspend, approv, reject, declin, revert, rollback,
        restor, restart, reboot, unpublish, publish\b, toggle, mark (as|all), unfollow, leave, accept, confirm, anul, annul,
        desactiv, bloque, stornier, sperr, deaktivier, widerruf, desativ, disattiv, blocca, blokk, deactiveer, zablok,
        dezaktyw, отмен, заблок, деактив, архивир, iptal, batal; キャンセル, 取り消, 取消, 無効, 禁用, 취소""",
}
_SIGNING_IN = r"""sign ?(in|on)\b, log ?(in|on)\b, iniciar sesion, acceder, ingresar, anmeld, einlog, connexion, se connecter, entrar,
    accedi, inlog, aanmeld, zalog, logowanie, войти, вход, giris, masuk; ログイン, サインイン, 登录, 登入, 로그인"""
_SIGNING_UP = r"""sign ?up, regist, create (an |your )?account, join\b, crear (una )?cuenta, konto erstellen, inscri, criar conta,
    cadastr, iscriviti, zarejest, (за)?регистр, kay[ıi]t, daftar; 新規登録, 注册, 회원가입"""


def _plain(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))


def _pattern(stems: str) -> re.Pattern[str]:
    beginnings, parts = ("|".join(each.strip() for each in half.split(",")) for half in _plain(stems).split(";"))
    return re.compile(rf"\b(?:{beginnings})|{parts}")


_RISKS = {risk: _pattern(stems) for risk, stems in _STEMS.items()}
_SIGNS_IN, _SIGNS_UP = _pattern(_SIGNING_IN), _pattern(_SIGNING_UP)


def _words(text: str) -> str:
    return _plain(re.sub(r"(?<=[a-z])(?=[A-Z])|[-_/?&=.+:#\s\d]+", " ", unquote(text)))


@lru_cache(8192)
def risks_in(text: str) -> frozenset[Risk]:
    words = _words(text)
    return frozenset(risk for risk, pattern in _RISKS.items() if pattern.search(words))


def says_sign_in(text: str) -> bool:
    return bool(_SIGNS_IN.search(_words(text)))


def says_sign_up(text: str) -> bool:
    return bool(_SIGNS_UP.search(_words(text)))
