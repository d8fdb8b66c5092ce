import pytest

from compatctl.backend.bodies import parse_body
from compatctl.backend.cdn import cdn_response
from compatctl.backend.files import find_file
from compatctl.backend.graph import answer, operations_of
from compatctl.backend.world import Answer, World, match_route
from compatctl.builders.materials import Mount
from compatctl.definitions.catalog import load_catalog
from compatctl.definitions.scenario import Scenario

SCENARIOS = load_catalog().scenarios


def test_each_trial_has_its_own_state():
    first, second = World(SCENARIOS["b"].definition), World(SCENARIOS["b"].definition)
    assert first.answer("createItem", {"name": "Cup"}) == Answer(201, {"id": "3", "name": "Cup"})
    assert [item["name"] for item in second.state["items"]] == ["Anvil", "Broom"]


def test_a_fault_is_tied_to_its_target_on_every_call_and_changes_nothing():
    world = World(SCENARIOS["d"].definition)
    statuses = [world.answer("updateTodo", {"id": todo, "done": True}).status for todo in ("2", "1", 2, "9")]
    assert statuses == [500, 200, 500, 404]
    assert [todo["done"] for todo in world.state["todos"]] == [True, False, True]


def test_an_increment_stops_at_its_limit():
    world = World(SCENARIOS["g"].definition)
    assert [world.answer("status", {}).data["value"] for _ in range(10)] == [1, 2, 3, 4, 5, 6, 7, 8, 8, 8]


def test_a_route_is_matched_literally_and_fills_its_reply():
    route = {"request": "GET /v1.0/users/{name}", "reply": {"greeting": ["hello {name}", "{other}"]}}
    scenario = Scenario.model_validate({"view": "any", "routes": {"user": route}})
    assert match_route(scenario, "GET", "/v1x0/users/a") is None
    assert match_route(scenario, "POST", "/v1.0/users/a") is None
    matched = match_route(scenario, "GET", "/v1.0/users/a%2Fb")
    assert World(scenario).answer(*matched).data == {"greeting": ["hello a/b", "{other}"]}


def test_graphql_runs_the_routes_and_a_fault_is_its_status():
    source = SCENARIOS["d"]
    schema, world = source.files["api.graphql"], World(source.definition)
    query = "mutation($id: ID!) { todo: updateTodo(id: $id, done: true) { done } }"

    def send(todo):
        return answer(schema, {"query": query, "variables": {"id": todo}}, lambda operation: world.answer(*operation))

    assert operations_of(schema, {"query": query, "variables": {"id": "1"}}) == [
        ("updateTodo", {"id": "1", "done": True})
    ]
    assert send("1") == Answer(200, {"data": {"todo": {"done": True}}})
    assert send("2").status == 500
    assert answer(schema, {"query": "{ nothing }"}, world.answer).status == 400


def multipart(boundary):
    return f'--{boundary}\r\nContent-Disposition: form-data; name="a"\r\n\r\n1\r\n--{boundary}--\r\n'.encode()


@pytest.mark.parametrize(
    ("raw", "content_type", "expected"),
    [
        (b"", "", None),
        (b'{"b": 1, "a": [true]}', "application/json", {"a": [True], "b": 1}),
        (b"a=1&a=2&b=", "application/x-www-form-urlencoded", {"a": ["1", "2"], "b": ""}),
        (multipart("x"), "multipart/form-data; boundary=x", {"a": "1"}),
        (multipart("x"), "multipart/form-data; boundary=y", multipart("x").decode()),
        (b'"\\ud800"', "application/json", '"\\ud800"'),
        (b"[" * 50 + b"]" * 50, "application/json", "[" * 50 + "]" * 50),
    ],
)
def test_a_body_is_parsed_by_its_meaning(raw, content_type, expected):
    assert parse_body(raw, content_type) == expected


def test_different_binary_bodies_stay_different():
    assert parse_body(b"\xff\x00") != parse_body(b"\xfe\x00")


def test_nothing_outside_a_folder_is_served(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/in.js").write_text("")
    (tmp_path / "private").write_text("")
    (tmp_path / "site/link").symlink_to(tmp_path / "private")
    found = [find_file(tmp_path / "site", path) for path in ("/in.js", "/../private", "/link", "/a\0b")]
    assert found == [tmp_path / "site/in.js", None, None, None]


def test_the_cdn_answers_for_any_version_of_its_packages_only(tmp_path):
    (tmp_path / "main.js").write_text("main")
    mounts = [Mount("https://cdn.test/npm/lib", tmp_path, "main.js")]
    for path in ("lib", "lib@1.2.3", "lib@1.2.3/main.js"):
        assert cdn_response(mounts, f"https://cdn.test/npm/{path}").body == b"main"
    assert cdn_response(mounts, "https://cdn.test/npm/lib/absent.js").status == 404
    assert cdn_response(mounts, "https://cdn.test/npm/lib-model/main.js") is None
