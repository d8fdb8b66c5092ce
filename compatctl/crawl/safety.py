"""What the crawl leaves alone. The guard holds back its writes; this keeps it from asking for the worst of them."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from compatctl.crawl.screen import Offer, Screen
from compatctl.masking.commands import masked_address
from compatctl.masking.masker import Masker
from compatctl.risks import Risk, risks_in, says_sign_in, says_sign_up


@dataclass(frozen=True)
class Rules:
    origin: str
    forbidden: frozenset[Risk] = frozenset(("deletes", "signs out", "pays", "changes a password"))
    is_signed_in: bool = False
    secrets: frozenset[str] = frozenset()

    def risk_of(self, words: str, *, is_a_link: bool = False) -> Risk | None:
        """No guard holds back a link that changes data, so such a link goes where deleting does."""
        more: set[Risk] = {"changes data"} if is_a_link and "deletes" in self.forbidden else set()
        return min(risks_in(words) & (self.forbidden | more), default=None)

    def has_a_secret(self, text: str) -> bool:
        return masked_address(text, Masker("", self.secrets)) != text

    def own_part(self, address: str) -> str | None:
        """None for another origin's."""
        return address.removeprefix(self.origin) if address.startswith(f"{self.origin}/") else None


def why_left_out(offer: Offer, screen: Screen, rules: Rules) -> str | None:
    own = rules.own_part(offer.address)
    if offer.address and own is None and urlsplit(offer.address).scheme != "javascript":
        return "it leads away from the app"
    leads_on = own is not None and offer.address.partition("#")[0] != screen.address.partition("#")[0]
    if offer.opens_a_tab and rules.has_a_secret(offer.address):
        return "its address holds a secret"
    # A field only takes text, whatever it is called. What sends the text is judged by itself.
    words = f"{offer.name} {offer.words} {own if leads_on or offer.kind == 'link' else ''}"
    risk = rules.risk_of(words, is_a_link=leads_on)
    if risk and not (offer.kind == "field" and risk == "deletes"):
        return _reason(risk)
    form = screen.form_of(offer)
    if offer.submits or offer.kind == "field":
        # Enter in a field presses its form's first button.
        sent_by = offer if offer.submits else next((each for each in form if each.submits), None)
        asked = " ".join(f"{each.name} {each.words}" for each in form if each.kind == "field")
        risks = [rules.risk_of(f"{sent_by.name} {sent_by.words} {sent_by.form_action}") if sent_by else None]
        risks += [risk for risk in [rules.risk_of(asked)] if risk == "pays"]
        if risk := next(filter(None, risks), None):
            return _reason(risk)
    if (offer.submits or offer.kind == "field") and any(each.type == "password" for each in form):
        if not signs_in(offer, screen):
            return "its form has a password field, and might change a password"
        if rules.is_signed_in:
            return "the crawl is signed in already"
    return None


def signs_in(offer: Offer, screen: Screen) -> bool:
    """Whether its form signs in or up. One that already has a name in it may be that person's profile."""
    form = screen.form_of(offer) if offer.form is not None else screen.offers
    words = " ".join(f"{each.name} {each.form_action}" for each in form if each.kind == "button")
    fields = [each for each in form if each.kind == "field"]
    is_a_gate = [each.type for each in fields] == ["password"] and not risks_in(f"{words} {fields[0].name}")
    return any(each.type == "password" for each in fields) and (says_sign_in(words) or says_sign_up(words) or is_a_gate)


def _reason(risk: Risk) -> str:
    return f"it reads as if it {risk}" + "; --reset allows that" * (risk in ("deletes", "changes data"))
