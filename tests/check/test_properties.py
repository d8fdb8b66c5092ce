from compatctl.judge.varying import without_chance_facts, without_varying
from compatctl.trial.crawling import Crawl, Offer
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.backend.site.injecting import NONCE, admitting
from compatctl.backend.site.messages import Asked
from compatctl.backend.site.player import Player
from compatctl.records.recording import Exchange, Recording
from compatctl.records.trial import TrialRecord

seeded = settings(derandomize=True, max_examples=50, deadline=None)
RISKY = ["Log out", "signOut", "delete-item", "Pay now", "Checkout", "Remove"]


@seeded
@given(st.integers(0, 99), st.lists(st.sampled_from([*RISKY, "Save", "Next", "Display"]), unique=True))
def test_the_crawl_takes_every_safe_offer_and_no_other(seed, names):
    offers = [Offer(kind="button", name=name, words=name) for name in names]
    assert {names[index] for index in Crawl(seed, ()).ranked(offers)} == set(names) - set(RISKY)


def test_enter_is_not_pressed_in_a_form_that_pays():
    form = [Offer(kind="field", name="Amount", form=0), Offer(kind="button", words="Pay", type="submit", form=0)]
    assert Crawl(1, ()).ranked(form) == []


@seeded
@given(st.lists(st.booleans(), max_size=12))
def test_a_read_gets_the_answer_that_followed_the_same_writes(is_write):
    exchanges = [
        Exchange(method="POST" if writes else "GET", address="/n", after_writes=sum(is_write[:at]), status=200)
        for at, writes in enumerate(is_write)
    ]
    player = Player(Recording(origin="o", flows={"flow": exchanges}), "flow", "o")
    assert all(player.find(Asked(each.method, "/n")) is each for each in exchanges)
    assert player.find(Asked("DELETE", "/n")) is None


@seeded
@given(st.lists(st.uuids(), min_size=3, max_size=3, unique=True), st.integers(0, 9))
def test_what_varies_is_masked_and_a_fault_beside_it_is_not(ids, count):
    def shown(each, items):
        base = {"id": "a", "group": "g", "attempt": 1, "clock": "virtual", "ending": "completed"}
        return TrialRecord(**base, page={"title": f"order {each} in :r{items}: has {items} items"})

    first, second, same, wrong = without_varying(
        [shown(ids[0], count), shown(ids[1], count)], shown(ids[2], count), shown(ids[2], count + 1)
    )
    assert first.page == second.page == same.page != wrong.page


def test_a_policy_admits_the_subject_and_is_otherwise_unchanged():
    assert admitting("img-src 'none'", "http://a/s.js") == "img-src 'none'"
    strict = admitting("script-src 'nonce-own'; img-src 'none'", "http://a/s.js")
    assert all(part in strict for part in ("'nonce-own'", NONCE, "img-src 'none'"))
    assert NONCE not in admitting("script-src 'unsafe-inline'", "http://a/s.js")  # A nonce would turn that off.


def test_a_focus_that_the_controls_race_for_is_masked_and_another_is_not():
    def focused(element):
        page = {"focus": element, "title": element}
        return TrialRecord(id="a", group="g", attempt=1, clock="real", ending="completed", page=page)

    field, nothing, stolen = records = [focused(each) for each in ("input", "nothing", "its own button")]
    first, second, third = (each.page for each in without_chance_facts([field, nothing], records))
    assert first["focus"] == second["focus"] != third["focus"]
    assert first["title"] != second["title"]
    assert without_chance_facts([field, field], [nothing, stolen]) == [nothing, stolen]
