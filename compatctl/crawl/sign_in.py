"""Whether the crawl was left at a sign-in."""

from collections.abc import Sequence

from compatctl.crawl.actions import Action
from compatctl.crawl.atlas import SignIn
from compatctl.crawl.safety import Rules, signs_in
from compatctl.crawl.screen import Screen, page_of
from compatctl.records.trial import ApiCall
from compatctl.risks import risks_in, says_sign_in

FEW_CONTROLS = 25
"""A first page with more than these has something to show beside its sign-in form."""
LEAST_USED = 4


def note_screen(state: SignIn, screen: Screen, rules: Rules, *, is_first: bool) -> None:
    if is_first:
        fields = (each for each in screen.offers if each.type == "password")
        asks = any("changes a password" not in risks_in(f"{each.name} {each.words}") for each in fields)
        state.bars_the_way = asks and len(screen.offers) < FEW_CONTROLS
    has_form = any(signs_in(each, screen) for each in screen.offers if each.type == "password")
    has_link = any(says_sign_in(each.name) for each in screen.offers if each.kind in ("link", "button"))
    if (is_first and state.bars_the_way) or ((has_form or has_link) and not rules.is_signed_in):
        state.page = state.page or page_of(screen.address)


def note_action(state: SignIn, action: Action, before: Screen, after: Screen, calls: Sequence[ApiCall]) -> None:
    went_through = all(each.fate != "held-back" and (each.status or 0) < 400 for each in calls if each.writes)
    state.has_account |= action.signs_up and went_through
    state.is_passed |= action.signs_in and went_through and not after.asks_for_a_password and len(after.offers) > 1
    is_use = action.controls and not action.key.startswith(("open", "hover")) and not says_sign_in(action.title)
    state.used_elsewhere += bool(is_use and not before.asks_for_a_password)


def why_outside(state: SignIn, *, has_login: bool) -> str:
    if not state.page or state.is_passed or not (state.bars_the_way or state.used_elsewhere < LEAST_USED):
        return ""
    if has_login:
        return f"after --login {state.page} still asks for a password. Correct the sign-in, or save it again"
    return f"the crawl was left at the sign-in on {state.page}. Give --login a flow or a storage state"
