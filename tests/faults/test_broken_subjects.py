"""Each kind of broken subject fails, with the difference that names its fault. In a and b the control is wrong."""

import functools
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest

from compatctl.definitions.catalog import builtin_root
from tests.faults.runs import PROMISES, cell_of, run_plain
from tests.support import run, write_files, write_subject

REPEATED = {"request:createItem", "server:items"}
EXPECTED = {
    "drops": {"a": {"dom:result"}, "b": {"dom:item"}, "h": {"dom:item", "dom:result"}},
    "twice": {"b": REPEATED, "h": REPEATED},
    "late": {"b": REPEATED, "h": REPEATED},
    "very-late": {"b": REPEATED, "h": REPEATED},
    "swallows": {"b": {"server:items"}, "h": {"server:items"}},
    "swaps": {"b": {"dom:item", "dom:result"}, "c": {"dom:panel-left", "dom:panel-right"}},
    "throws": dict.fromkeys("abch", frozenset({"error:uncaught-TypeError"})),
    "hangs": dict.fromkeys("bh", frozenset({"error:hang"})),
    "decorates": dict.fromkeys("abch", frozenset({"dom:app"})),
}


@dataclass(frozen=True)
class Batch:
    clock: str
    scenarios: str
    faults: tuple[str, ...]
    promises: tuple[str, ...] = PROMISES
    timeout_s: int = 60


WIDEST = Batch("virtual", "bh", ("drops", "twice", "late", "very-late", "swallows", "throws", "decorates"))
BATCHES = (
    WIDEST,
    Batch("virtual", "a", ("drops", "throws", "decorates")),
    Batch("virtual", "bc", ("swaps",)),
    Batch("virtual", "b", ("hangs",), ("transparent",), timeout_s=7),
    Batch("real", "b", ("drops", "twice", "late", "swallows"), ("never-worse",)),
    Batch("real", "c", ("swaps", "throws", "decorates"), ("transparent",)),
    Batch("real", "b", ("hangs",), ("never-worse",), timeout_s=7),
)
QUICK = BATCHES[:3]


def with_a_search_in_b(folder):
    """The two answers of b are alike, so a swap needs a third call that is open at the same time."""
    text = original = (builtin_root() / "scenarios/b.yaml").read_text().replace("graphql: api.graphql\n", "")
    for old, new in {
        "view: create": "view: browse",
        "routes:\n": "routes:\n  search: {request: GET /api/search, reply: [{name: Tacoma}], latency: [900, 900]}\n",
        "  - {click:": '  - {type: t, into: "[data-testid=query]"}\n  - {click:',
    }.items():
        assert old in text
        text = text.replace(old, new)
    # The layers offer the view `create`, so some scenario must still use it.
    files = {"matrix.yaml": "seeds: 1", "scenarios/b.yaml": text, "scenarios/plain-b.yaml": original}
    return write_files(folder, files) / "matrix.yaml"


@pytest.fixture(scope="module")
def ran_batch(tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("faults"), count()
    modes = {f"none.{promise}": {"promise": promise} for promise in PROMISES} | {
        f"{fault}.{promise}": {"promise": promise, "config": {"fault": fault}}
        for fault in EXPECTED
        for promise in PROMISES
    }
    subject = write_subject(folder / "faulty", Path(__file__).with_name("faults.js").read_text(), modes=modes)

    @functools.cache
    def ran(batch):
        chosen = [f"{fault}.{promise}" for fault in ("none", *batch.faults) for promise in batch.promises]
        words = ["--subject", subject, "--clock", batch.clock, "--trial-timeout", batch.timeout_s]
        if "swaps" in batch.faults and "b" in batch.scenarios:
            words += ["--matrix", with_a_search_in_b(folder / "own")]
        out = folder / f"run-{next(numbers)}"
        return run_plain(out, *words, "--scenarios", ",".join(batch.scenarios), "--modes", ",".join(chosen))

    return ran


@pytest.mark.parametrize(
    ("batch", "fault", "scenario", "promise"),
    [
        pytest.param(
            batch,
            fault,
            scenario,
            promise,
            id=f"{batch.clock}-{fault}-{scenario}-{promise}",
            marks=() if batch in QUICK else pytest.mark.slow,
        )
        for batch in BATCHES
        for fault in ("none", *batch.faults)
        for scenario in batch.scenarios
        for promise in batch.promises
    ],
)
def test_a_fault_fails_by_name_and_no_fault_passes(ran_batch, batch, fault, scenario, promise):
    ran = ran_batch(batch)
    cell = cell_of(ran, scenario, f"{fault}.{promise}")
    assert (ran.code, ran.summary["clock"]) == (1, batch.clock), ran.output
    if fault == "none":
        assert (cell["verdict"], cell["differences"]) == ("pass", []), cell["evidence"]
        assert cell["control_buggy"] == (scenario in "ab")
    else:
        assert cell["verdict"] == "fail", cell["evidence"]
        assert EXPECTED[fault][scenario] <= set(cell["differences"])
        assert "faulty" not in str(cell["differences"])


def test_a_failure_is_confirmed_beside_new_controls_and_a_pass_is_not_repeated(ran_batch):
    trials = ran_batch(WIDEST).trials
    for mode, attempts in {"twice.transparent": [1, 2, 3, 4], "off": [1, 2, 3], "none.transparent": [1]}.items():
        assert [trial["attempt"] for trial in trials if trial["id"] == f"plain-html/fetch/h/{mode}/1"] == attempts


def test_a_bug_counts_as_introduced_only_where_the_control_was_right(ran_batch):
    ran = ran_batch(WIDEST)
    assert [cell_of(ran, scenario, "twice.never-worse").get("introduced", 0) for scenario in "hb"] == [1, 0]


@pytest.mark.parametrize(("clock", "scenarios"), [("virtual", "b,c"), ("real", "c")])
def test_a_subject_that_breaks_the_build_fails(tmp_path, clock, scenarios):
    modes = {promise: {"promise": promise} for promise in PROMISES}
    subject = write_subject(tmp_path / "unbuildable", "export const = ;", modes=modes)
    ran = run_plain(tmp_path / "run", "--subject", subject, "--clock", clock, "--scenarios", scenarios)
    assert ran.code == 1
    for result in ran.cells.values():
        assert (result["verdict"], result["differences"]) == ("fail", ["error:build"])


REFUSING_APP = {
    "matrix.yaml": "seeds: 1",
    "apps/own/app.yaml": "{start: node serve.cjs, entry: index.html, root: main, ready: main}",
    "apps/own/index.html": '<!doctype html><html><head><link rel="icon" href="data:,"></head><body><main>Hello</main>',
    "apps/own/serve.cjs": """const { globSync, readFileSync } = require("fs");
        if (globSync("**/*.js").some((file) => readFileSync(file).includes("nodeOnly")))
            throw new Error(`refused on port ${process.env.PORT}`);
        require("http").createServer(({ url }, answer) => {
            const [type, file] = url.endsWith(".js") ? ["javascript", `.${url}`] : ["html", "index.html"];
            answer.setHeader("content-type", `text/${type}`).end(readFileSync(file));
        }).listen(process.env.PORT, "127.0.0.1");""",
    "scenarios/look.yaml": "{apps: [own], steps: [{click: main}]}",
}


@pytest.mark.slow
def test_a_server_that_starts_only_without_the_subject_fails_it(tmp_path):
    subject = write_subject(tmp_path / "refused", "window.nodeOnly = true;")
    ran = run(tmp_path / "run", "--subject", subject, "--apps", "own", cwd=write_files(tmp_path, REFUSING_APP))
    [cell] = ran.cells.values()
    assert (ran.code, cell["differences"]) == (1, ["error:boot"]), ran.output
    again = run(tmp_path / "again", "--subject", subject, "--against", subject, "--apps", "own", cwd=tmp_path)
    assert (again.code, again.summary["against"]["shared"]) == (3, ["error:boot"]), again.output


def test_the_double_send_example_is_caught(tmp_path):
    ran = run_plain(tmp_path / "run", "--subject", builtin_root() / "examples/double-send", "--scenarios", "f")
    assert ran.code == 1
    assert {"request:increment", "server:counter"} <= set(cell_of(ran, "f", "default")["differences"])
