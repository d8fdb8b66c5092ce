"""The lines and the HAR file of a flow's emitted test. tests/studies/test_replay.py runs such tests."""

import base64
import json

import pytest

from compatctl.masking.masker import unmasked
from compatctl.records.recording import Exchange, Recording
from compatctl.records.summary import Difference
from compatctl.records.trial import ApiCall
from compatctl.replay.flows.expectations import Expectations
from compatctl.replay.flows.har import answers_of, har_of, secrets_among
from compatctl.replay.flows.hiding import Hider
from tests.report.made_up import record

TOKEN = "t0ken-0f-the-backend"


def posting(**body):
    return record(other_calls=[ApiCall(method="POST", path="/notes", body=body, writes=True)])


def lines(found, *records, secrets=()):
    return Expectations(found, 0, records[:-1], records[-1], Hider(secrets)).lines()


def test_a_field_that_varies_between_the_controls_is_not_expected():
    found = Difference(facet="request", locator="app-server", place="POST /notes")
    sides = posting(at=1, text="milk"), posting(at=2, text="milk"), posting(at=3, text="MILK")
    assert lines(found, *sides) == [
        'expect(app.sent("POST /notes", "body", "text"), "request:app-server").toEqual(["milk"]);'
    ]


@pytest.mark.parametrize("pin", [4711, "4711", "47"])
def test_an_expected_secret_is_read_from_secrets_json(pin):
    found = Difference(facet="request", locator="app-server", place="POST /notes")
    [line] = lines(found, posting(pin=pin), posting(), secrets=[str(pin)])
    assert 'secret("masked-given-' in line and f'"{pin}"' not in line and "4711" not in line
    assert ("JSON.parse" in line) == isinstance(pin, int)


def test_a_pages_text_stays_a_string():
    found, text = Difference(facet="dom", locator="counter", place="main > output#counter"), '"); exit(`${1}`) \u202e\\'
    [line] = lines(found, record(text), record("other"))
    assert line.isascii() and json.loads(line.partition(".toHaveText(")[2].removesuffix(");")) == text


def test_what_a_test_cannot_show_has_no_line():
    assert lines(Difference(facet="time", locator="counter", place="main"), record("5"), record("4")) == []


def test_the_har_file_hides_each_secret_wherever_it_stands_and_loses_nothing():
    recording = Recording(origin="http://localhost:1", secrets=["p<ss word"])
    bodies = {
        "/login": json.dumps({"token": TOKEN}).encode(),
        f"/echo/{TOKEN}": f"<p>{TOKEN} p&lt;ss word</p>".encode(),
        "/packed": b"\xff" + TOKEN.encode(),
    }
    headers = [("Content-Type", "application/json"), ("Set-Cookie", "a=b; HttpOnly")]
    recording.flows["flow"] = [
        Exchange(method="GET", address=address, status=200, headers=headers, content=recording.keep(body))
        for address, body in bodies.items()
    ]
    answers = answers_of(recording, "flow", 0, None)
    hider = Hider(secrets_among(recording, answers))
    har = har_of(answers, recording.origin, 0, hider)
    packed = base64.b64encode(bodies["/packed"]).decode()
    assert not any(each in json.dumps(har) for each in (TOKEN, "ss word", "a=b", packed))
    entries = unmasked(har, hider.originals)["log"]["entries"]
    assert [each["request"]["url"] for each in entries] == [recording.origin + each for each in bodies]
    assert [each["response"]["content"]["text"] for each in entries] == [
        *map(bytes.decode, [*bodies.values()][:2]),
        packed,
    ]
