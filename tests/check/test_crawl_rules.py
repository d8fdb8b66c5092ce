"""What the crawl leaves alone, by the words of a control."""

from urllib.parse import quote

import pytest

from compatctl.crawl.safety import Rules, why_left_out
from compatctl.crawl.screen import Offer, Screen

ORIGIN = "http://app.localhost"
USUAL = Rules(ORIGIN)
WITH_RESET = Rules(ORIGIN, USUAL.forbidden - {"deletes"})
DELETING_AND_SIGNING_OUT = {
    "English": ("Remove this row", "Sign out"),
    "Spanish": ("Eliminar cuenta", "Cerrar sesión"),
    "German": ("Eintrag löschen", "Abmelden"),
    "Japanese": ("この記事を削除する", "ログアウト"),
    "French": ("Supprimer l'article", "Se déconnecter"),
    "Portuguese": ("Excluir tudo", "Sair"),
    "Russian": ("Удалить запись", "Выйти"),
    "Italian": ("Rimuovi utente", "Esci"),
    "Dutch": ("Bericht verwijderen", "Uitloggen"),
    "Polish": ("Usuń wpis", "Wyloguj się"),
    "Turkish": ("Kaydı sil", "Çıkış yap"),  # noqa: RUF001
    "Chinese": ("删除这条记录", "退出登录"),
}


def link(name, path="/rows/7/x"):
    return Offer(kind="link", name=name, address=ORIGIN + path)


def button(name, **fields):
    return Offer(kind="button", name=name, **fields)


def taken(*offers, rules=USUAL):
    screen = Screen(address=f"{ORIGIN}/", offers=offers)
    return [each.name for each in offers if not why_left_out(each, screen, rules)]


@pytest.mark.parametrize("words", DELETING_AND_SIGNING_OUT.values(), ids=DELETING_AND_SIGNING_OUT)
def test_a_destructive_link_is_left_by_its_words_or_its_address(words):
    by_address = (link("Go", f"/rows/7/{quote(each.lower().replace(' ', '-'))}") for each in words)
    assert taken(*map(link, words), *by_address, link("Next")) == ["Next"]


@pytest.mark.parametrize("path", ["/rows?action=deleteAll", "/rows/7/trash", "/#/rows/purge_old", "/users/3/ban"])
def test_an_address_may_say_it_in_any_part(path):
    assert taken(link("Go", path)) == []


def test_every_safe_control_is_taken_and_no_other():
    safe = ["Save", "Next", "Display", "Delivery", "Payload", "Dropdown", "Silver"]
    risky = ["Log out", "signOut", "delete-item", "Pay now", "Checkout", "Remove", "Change my password"]
    assert taken(*map(button, [*safe, *risky])) == safe


def test_reset_allows_deleting_alone():
    names = ["Delete", "Log out", "Buy", "Set new password"]
    assert taken(*map(button, names), link("Archive"), rules=WITH_RESET) == ["Delete", "Archive"]


@pytest.mark.parametrize(
    ("field", "sent_by", "used"),
    [
        ({"name": "Amount"}, "Pay", []),
        ({"name": "Card number"}, "Continue", []),
        ({"name": "Secret", "type": "password"}, "Save", []),
        ({"name": "Secret", "type": "password"}, "Sign in", ["Secret", "Sign in"]),
    ],
)
def test_enter_is_not_pressed_in_a_form_that_pays_or_changes_a_password(field, sent_by, used):
    form = Offer(kind="field", name="Name", form=0), Offer(kind="field", form=0, **field)
    assert taken(*form, button(sent_by, type="submit", form=0), rules=WITH_RESET) == (used and ["Name", *used])
