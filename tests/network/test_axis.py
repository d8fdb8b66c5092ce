"""`--axis network` in a browser."""

import pytest

from tests.check.test_suite import IMPORT, node_modules, write_suite
from tests.faults.runs import run_plain
from tests.network.planted import PLANTED, backend
from tests.support import write_files, write_subject

__all__ = ["node_modules", "write_suite"]
RETRIES = """const native = fetch;
globalThis.fetch = async (...call) => {
  const answer = await native(...call);
  return answer.status > 501 && (call[1]?.method ?? "GET") !== "GET" ? native(...call) : answer;
};"""
ORDERS = """test("orders", async ({ page }) => {
  await page.goto("/");
  await page.getByText("Order").click();
  await expect(page.getByText("Cup")).toBeVisible({ timeout: 2500 });
});"""


@pytest.fixture
def retries(tmp_path):
    return write_subject(tmp_path / "retries", RETRIES, modes={"on": {"promise": "never-worse", "delay_ms": 200}})


@pytest.fixture
def shop(serve, tmp_path):
    write_files(tmp_path, {"order.yaml": "steps: [click: {text: Order}, wait_for: {text: Cup}]"})
    return serve(backend() | {"/": PLANTED["double-order"].page(is_correct=False)})


def by_network(ran, key):
    return {cell["axes"].get("network", "clean"): cell[key] for cell in ran.cells.values()}


def table(ran, *keys):
    return {row["network"]: tuple(row[key] for key in keys) for row in ran.summary["network"]}


@pytest.mark.slow
def test_a_retry_mends_a_refusal_and_doubles_a_lost_commit(tmp_path, retries):
    ran = run_plain(tmp_path / "run", "--subject", retries, "--scenarios", "h", "--axis", "network=failing,lost-commit")
    assert by_network(ran, "verdict") == {"clean": "pass", "failing": "pass", "lost-commit": "fail"}, ran.output
    assert "request:createItem" in by_network(ran, "differences")["lost-commit"]
    assert table(ran, "control_wrong", "wrong")["lost-commit"] == (0, 1)
    assert "Bad networks" in (ran.folder / "RESULTS.md").read_text()


@pytest.mark.slow
def test_so_it_does_on_a_recorded_backend(check, shop, retries):
    ran = check(shop.address, "--subject", retries, "--flow", "order.yaml", "--axis", "network")
    verdicts = by_network(ran, "verdict")
    assert (verdicts.pop("lost-commit"), set(verdicts.values()), len(verdicts)) == ("fail", {"pass"}, 5), ran.output
    # The app says nothing of a failure, and takes a second press.
    assert table(ran, "control_wrong", "wrong") == {
        "clean": (0, 0),
        "slow": (1, 1),
        "reordered": (0, 0),
        "failing": (1, 0),
        "lost-commit": (1, 1),
        "offline": (1, 1),
    }
    assert shop.writes == ["POST /items"]


@pytest.mark.slow
@pytest.mark.parametrize("clock", ["virtual", "real"])
def test_a_subject_that_does_nothing_fails_nowhere_and_mends_nothing(check, shop, tmp_path, clock):
    nothing = write_subject(tmp_path / "nothing", "void 0;")
    ran = check(shop.address, "--subject", nothing, "--flow", "order.yaml", "--axis", "network", "--clock", clock)
    assert (ran.code, len(ran.cells)) == (0, 6), ran.output
    assert set(table(ran, "changed", "mended", "shifted").values()) == {(0, 0, 0)}
    assert {trial["clock"] for trial in ran.trials} == {clock}


@pytest.mark.slow
def test_a_suite_meets_the_same_faults(check, shop, retries, write_suite):
    write_suite({"e2e/order.spec.js": IMPORT + ORDERS})
    ran = check(shop.address, "--subject", retries, "--playwright", "e2e", "--axis", "network=slow,lost-commit,offline")
    expected = {"clean": "pass", "slow": "pass", "lost-commit": "fail", "offline": "pass"}
    assert by_network(ran, "verdict") == expected, ran.output
    assert table(ran, "control_wrong") == {"clean": (0,), "slow": (0,), "lost-commit": (1,), "offline": (1,)}


@pytest.mark.slow
def test_a_flow_with_no_call_has_no_cell_on_a_bad_network(check, tmp_path, retries):
    files = {"dist/index.html": "<button onclick=this.append(1)>Add</button>", "flow.yaml": "steps: [click: button]"}
    write_files(tmp_path, files)
    ran = check("dist", "--subject", retries, "--flow", "flow.yaml", "--axis", "network")
    assert list(by_network(ran, "verdict")) == ["clean"]
    assert "a bad network in flow, with no call to disturb" in ran.summary["coverage"]["not_measured"]
