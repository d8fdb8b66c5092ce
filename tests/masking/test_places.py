"""A secret is masked whatever its type, nesting or place, and masking neither makes nor hides a difference."""

import json
import subprocess

import pytest

from compatctl.appcheck.options import command_of
from compatctl.backend.site.messages import Reply
from compatctl.backend.site.secrets import secrets_in
from compatctl.definitions.scenario import Scenario
from compatctl.engine.options import Options
from compatctl.masking.commands import masked_address, masked_command
from compatctl.masking.masker import Masker, by_kind, new_key
from compatctl.masking.run import Masking
from compatctl.masking.scenario import masked_scenario, without_declared_secrets
from compatctl.records.plan import SecretsFile
from compatctl.records.trial import PageError
from compatctl.store.folder import write_secrets
from tests.judge.made import called, node, visit

TOKEN, PIN = "q7Lm42xRt9vb", 604218
PLAIN = Scenario(apps=("shop",))


def sent(**fields):
    return visit(node("p"), calls=[called("POST /in", **fields)])


PLACES = {
    "a number": lambda: sent(body={"card": {"pinCode": PIN}}),
    "a number in a list": lambda: sent(body={"backupCodes": [[PIN]]}),
    "a number in stored JSON": lambda: visit(node("p"), stored=[{"state": json.dumps({"otp": PIN})}]),
    "deep under its name": lambda: sent(body={"credentials": {"primary": [{"text": TOKEN}]}}),
    "a GraphQL argument": lambda: sent(body={"query": f'mutation {{ join(inviteCode: "{TOKEN}") }}'}),
    "a header of the app's": lambda: sent(headers={"x-tenant-access": TOKEN}),
    "a socket's protocol": lambda: sent(headers={"sec-websocket-protocol": f"chat, {TOKEN}"}),
    "a referrer": lambda: sent(headers={"referer": f"http://shop/?id_token={TOKEN}"}),
    "a signed address": lambda: sent(query=(("sig", TOKEN),)),
    "a key by its form": lambda: sent(query=(("key", TOKEN),)),
    "a fragment": lambda: visit(node("p"), page={"address": f"http://shop/#/back?access_token={TOKEN}"}),
    "a link": lambda: visit(node("a", attributes={"href": f"/export?api_key={TOKEN}"})),
    "a background": lambda: visit(node("p", style={"background-image": f'url("/me.png?token={TOKEN}")'})),
    "a hidden field": lambda: visit(node("input", value=TOKEN, attributes={"type": "hidden", "name": "_csrf"})),
    "a text area": lambda: visit(node("textarea", TOKEN, value=TOKEN, attributes={"name": "clientSecret"})),
    "an error": lambda: visit(node("p"), errors=(PageError(kind="console", message=f"Bearer {TOKEN} is stale"),)),
}


def stored(record, key="key"):
    return Masking(key).masked(record, PLAIN).model_dump_json(exclude={"masked_with"})


@pytest.mark.parametrize("make", PLACES.values(), ids=PLACES)
def test_it_is_masked_and_another_one_differs(make):
    plain = make()
    text = plain.model_dump_json()
    other = type(plain).model_validate_json(text.replace(TOKEN, f"{TOKEN}x").replace(str(PIN), str(PIN + 1)))
    assert (TOKEN in stored(plain), str(PIN) in stored(plain)) == (False, False)
    assert stored(plain) == stored(make()) != stored(other)


def test_what_a_backend_gave_out_is_masked_wherever_the_page_puts_it():
    headers = [("Content-Type", "application/json"), ("Set-Cookie", "sid=c9e1b07a44d3; HttpOnly")]
    given = secrets_in(Reply(200, headers, json.dumps({"user": {"refresh_token": TOKEN, "name": "Grace"}}).encode()))
    masked = stored(visit(node("p", f"Grace has {TOKEN} and c9e1b07a44d3"), secrets=tuple(given)))
    assert [each in masked for each in (TOKEN, "c9e1b07a44d3", "Grace")] == [False, False, True]


@pytest.mark.parametrize("own", [{"hide_password": "false"}, {"last_password": "Welcome"}, {"token": "order-4f9c2e1a"}])
def test_what_a_subject_stores_does_not_mask_what_the_page_shows_without_it(own):
    masking, page = Masking("key"), node("p", "Welcome order-4f9c2e1a", attributes={"aria-busy": "false"})
    control = masking.masked(visit(page, stored=[{}]), PLAIN)
    assert masking.masked(visit(page, stored=[own]), PLAIN, is_control=False).elements == control.elements


def test_a_mask_cannot_be_guessed_without_the_key_and_across_runs_tells_only_the_kind():
    def masked(password):
        return stored(sent(body={"password": password}), new_key())

    assert masked("sunshine") != masked("sunshine")
    assert by_kind(masked("sunshine")) == by_kind(masked("dragon")) != by_kind(masked(1234))


@pytest.mark.parametrize(
    "command",
    [
        f"DATABASE_PASSWORD={TOKEN} npm start",
        f"serve --api-key '{TOKEN}'",
        f"serve --secret={TOKEN}",
        f"mysql -p{TOKEN} < seed.sql",
        f"psql postgres://app:{TOKEN}@localhost/shop",
        f'curl -H "X-Admin: {TOKEN}" localhost/reset',
        f"curl 'http://localhost/reset?token={TOKEN}'",
    ],
)
def test_a_command_is_echoed_without_it(command):
    assert TOKEN not in masked_command(command, Masker("key"))


@pytest.mark.parametrize("command", ["npm run dev -- -p 3000", "python3 -m http.server -b 127.0.0.1 -d dist 8000"])
def test_a_command_without_one_is_echoed_as_it_is(command):
    assert masked_command(command, Masker("key")) == command


def test_the_command_that_repeats_a_check_is_without_it():
    given = {"target": f"localhost:3000/?token={TOKEN}", "start": f"serve --pass {TOKEN}", "reset": f"PIN={PIN} seed"}
    repeated = " ".join(command_of(given, Options()))
    assert [each in repeated for each in (TOKEN, str(PIN), "--start serve --pass masked-")] == [False, False, True]


@pytest.mark.parametrize("address", [f"/invite/{TOKEN}", f"/?auth={TOKEN}&tab=2", f"/#/reset/{TOKEN}"])
def test_an_address_in_a_flow_is_stored_without_it(address):
    flow = Scenario.model_validate({"apps": ["shop"], "url": address, "steps": [{"goto": address}]})
    shown = masked_scenario("flow", flow)[0], without_declared_secrets("flow", flow)
    assert TOKEN not in masked_address(address, Masker("key")) + "".join(each.model_dump_json() for each in shown)


def test_git_ignores_the_file_of_secrets_and_the_users_own_rules_stay(tmp_path):
    (tmp_path / ".gitignore").write_text("*.log")
    for name in ("secrets.json", "recordings/shop.json", "secrets.json"):
        write_secrets(tmp_path / name, SecretsFile())
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    added = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], cwd=tmp_path, text=True)
    assert added.split() == [".gitignore", "recordings/.gitignore"]
    assert (tmp_path / ".gitignore").read_text().split() == ["*.log", "secrets.json"]
