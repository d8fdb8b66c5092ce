"""Secrets in records and scenarios."""

import json
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.definitions.scenario import Scenario
from compatctl.judge.oracle import what_is_wrong
from compatctl.masking.masker import MASK, Masker, unmasked
from compatctl.masking.names import names_a_secret
from compatctl.masking.record import unmasked_record
from compatctl.masking.run import Masking
from compatctl.masking.scenario import masked_scenario, unmasked_definition
from compatctl.records.trial import Event, PageError
from tests.judge.made import broken, changed, names, node, record, write

PASSWORD, TOKEN = 'c0rrect "horse" & é', "tok_51Hq8zKd93"
JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmVk"
PLAIN = Scenario(apps=("shop",))
LOGIN = Scenario.model_validate(
    {
        "apps": ["shop"],
        "state": {"rows": []},
        "routes": {"in": {"request": "POST /api/in", "reply": {"accessToken": TOKEN}}},
        "steps": [{"type": "alice", "into": "#a"}, {"type": f"{PASSWORD}\n", "into": "#b"}],
        "screen": {"said": "p"},
        "oracle": {"right": {"screen": {"said": [f"alice: {TOKEN}."]}, "server": {"rows": [{"b": PASSWORD}]}}},
    }
)


def masked_record(plain, scenario, secrets=(), **how):
    return Masking("key").masked(changed(plain, secrets=tuple(secrets)), scenario, **how)


def logged(message):
    return (PageError(kind="console", message=message),)


@pytest.mark.parametrize(
    "name", ["user[password]", "newPassword", "X-CSRF-Token", "api_key", "PHPSESSID", "connect.sid"]
)
def test_names_of_secrets(name):
    assert names_a_secret(name)


@pytest.mark.parametrize("name", ["token_type", "author", "key", "compass", "shipping", "session_count", "inside"])
def test_other_names(name):
    assert not names_a_secret(name)


@pytest.mark.parametrize(
    "fields",
    [
        {"requests": (write(headers={"authorization": f"Bearer {TOKEN}"}),), "errors": logged(f"bad {TOKEN}")},
        {"requests": (write(headers={"cookie": f"a=1; any={TOKEN}"}),)},
        {"requests": (write(query=(("access_token", TOKEN),)),)},
        {"requests": (write(body={"user": [{"password": TOKEN}]}),), "server": {"kept": f"[{TOKEN}]"}},
        {"storage": {"cookie": {"any": TOKEN}, "local": {"state": json.dumps(json.dumps({"token": TOKEN}))}}},
        {"page": {"address": f"http://shop/?a=1&token={TOKEN}#top"}},
        {"refused": (f"https://me:{TOKEN}@elsewhere/",)},
        {"errors": logged(f"refused {JWT}{TOKEN}")},
        {"dom": node("input", value=TOKEN, attributes={"type": "password", "value": TOKEN})},
        {"dom": node("meta", attributes={"name": "csrf-token", "content": TOKEN})},
    ],
)
def test_a_secret_is_masked_once_and_a_changed_one_differs(fields):
    plain = record(**fields)
    masked = masked_record(plain, PLAIN)
    assert TOKEN not in masked.model_dump_json()
    assert changed(masked_record(masked, PLAIN), masked_with=masked.masked_with) == masked
    assert unmasked_record(masked_record(plain, PLAIN, keeps_originals=True)).model_dump(
        exclude={"originals", "masked_with"}
    ) == (plain.model_dump(exclude={"originals", "masked_with"}))
    other = type(plain).model_validate_json(plain.model_dump_json().replace(TOKEN, TOKEN + "x"))
    assert masked_record(other, PLAIN) != masked


def test_a_password_is_masked_in_each_spelling_and_key_by_key():
    keys = [Event(at_ms=0, kind="step", what=f"type {key}") for key in (*"al", "Tab", *PASSWORD, "Enter")]
    plain = record(schedule=keys, errors=logged(f"{quote(PASSWORD, safe='')} {json.dumps(PASSWORD)}"))
    masked = masked_record(plain, PLAIN, [PASSWORD])
    assert "c0rrect" not in masked.model_dump_json()
    assert [e.what for e in masked.schedule if not MASK.search(e.what)] == [
        "type a",
        "type l",
        "type Tab",
        "type Enter",
    ]


@pytest.mark.parametrize("added", [{"user_id": "4f9c2e1a-77b0"}, {"token": "undefined"}, {"session": "1"}])
def test_a_subjects_own_cookie_does_not_mask_what_the_page_shows(added):
    page = {"dom": node("p", "4f9c2e1a-77b0 undefined 1")}
    control, subject = (masked_record(record(**page, storage={"cookie": own}), PLAIN) for own in ({}, added))
    assert broken("transparent", PLAIN, control, subject) == ()


def test_a_masked_cookie_may_change_only_where_the_controls_differ_and_must_keep_its_kind():
    first, second, third, lost = (
        masked_record(record(storage={"cookie": {"seen": value}}), PLAIN)
        for value in ("a:1790000000000", "a:1790000000025", "a:1790000000050", "undefined")
    )
    assert names(broken("transparent", PLAIN, first, third, second)) == []
    assert names(broken("transparent", PLAIN, first, third)) == ["storage:cookie.seen"]
    assert names(broken("transparent", PLAIN, first, lost, second)) == ["storage:cookie.seen"]


def test_a_scenario_is_stored_without_its_secrets():
    stored, originals = masked_scenario("in", LOGIN)
    assert not any(secret in stored.model_dump_json() for secret in ("c0rrect", TOKEN))
    assert masked_scenario("in", stored) == (stored, {})
    assert unmasked_definition(stored, originals) == LOGIN


@pytest.mark.parametrize("scenario", [LOGIN, masked_scenario("in", LOGIN)[0]], ids=["whole", "as stored"])
def test_an_oracle_tells_masked_endings_apart_and_gives_no_secret_away(scenario):
    def ended(password):
        keys = [Event(at_ms=0, kind="step", what=f"type {key}") for key in PASSWORD]
        plain = record(screen={"said": (f"alice: {TOKEN}.",)}, server={"rows": [{"b": password}]}, schedule=keys)
        return what_is_wrong(scenario, masked_record(plain, LOGIN, [PASSWORD]))

    assert ended(PASSWORD) is None
    assert "the server's rows" in ended("another")
    assert "c0rrect" not in ended("another")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(["token", "=", "&", '":"', '"', " ", "\\", "x1", TOKEN, "Bearer "])).map("".join))
def test_masking_loses_nothing(text):
    masker = Masker("salt", [TOKEN])
    masked = masker.text(text)
    assert TOKEN not in masked
    assert unmasked(masked, masker.originals) == text
    assert Masker("salt", [TOKEN]).text(text + "!") != masked
