"""Generated calls, page conditions and retention, in a real browser."""

import re
from pathlib import Path

import pytest

from compatctl.assembly import open_session
from compatctl.engine.running import plan_from_options
from compatctl.judge.group import GroupJudge
from compatctl.plan.spec import Order
from compatctl.plan.specs import comparisons_of
from compatctl.plan.trials import all_groups
from compatctl.records.calls import Program
from tests.faults.runs import cell_of, run_plain
from tests.support import compatctl, run, write_subject

ENTRY = Path(__file__).with_name("unlisted.js").read_text()


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    subject = write_subject(folder / "unlisted", ENTRY, config={"fault": "calls"})
    return run_plain(folder / "run", "--subject", subject, "--scenarios", "generated")


def test_the_footprint_has_what_is_early_late_hidden_or_in_a_frame(ran):
    found = {each["name"]: (each["change"], each["is_late"]) for each in ran.summary["footprint"]["members"]}
    assert found.pop("Number.prototype.toFixed")[0] == "replaced"
    assert found == {
        "DOMTokenList.prototype.toggle": ("replaced", False),
        "addedByTheLibrary": ("added", False),
        "btoa": ("replaced", False),
        "frame:atob": ("replaced", False),
        "history.replaceState": ("hidden", False),
    }
    assert ran.summary["footprint"]["observers"] == ["MutationObserver"]
    assert "window:paste" in ran.summary["footprint"]["listeners"]
    assert "| Footprint | 5 of 5 patched members exercised" in (ran.folder / "RESULTS.md").read_text()


def test_the_faulty_members_are_named_and_the_faithful_are_not(ran):
    members = {
        name.removeprefix("call:").rpartition(".")[0] for name in cell_of(ran, "generated", "default")["differences"]
    }
    assert ran.code == 1
    assert members == {"DOMTokenList.prototype.toggle", "Number.prototype.toFixed", "frame:atob", "user-paste"}


def test_a_difference_is_shrunk_to_a_few_lines(ran):
    shown = {each["name"]: each for each in cell_of(ran, "generated", "default")["evidence"]["differences"]}
    lines = shown["call:Number.prototype.toFixed.ordinary"]["code"].splitlines()
    assert len(lines) == 2
    assert re.fullmatch(r"console\.log\(number\.toFixed\(\d\)\);", lines[-1])


def test_accepted_differences_pass(ran):
    known = ran.folder.with_name("known.yaml")
    assert compatctl("known", ran.folder, "--out", known).returncode == 0
    flags = "--subject", ran.folder.with_name("unlisted"), "--scenarios", "generated", "--known", known
    assert run_plain(ran.folder.with_name("again"), *flags).code == 0


@pytest.fixture(scope="module")
def first_attempts(tmp_path_factory):
    """By scenario: the names of the differences from one control, and that control's checks."""
    folder = tmp_path_factory.mktemp("conditions") / "unlisted"
    subject = write_subject(folder, ENTRY, config={"fault": "conditions"}, unsupported=["sandboxed-frame"])
    flags = {"subject": subject, "apps": "plain-html", "scenarios": "conditions,retention", "seeds": 1, "workers": 1}

    def task(comparison):
        control, own = yield [Order(spec=spec) for spec in comparison.specs[::2]]
        repeat = control.model_copy(update={"id": comparison.baselines[1].name.id})
        return GroupJudge([comparison], [control, repeat, own]).resolution(comparison).names, control.checks

    with open_session(flags) as session:
        plan = plan_from_options(session)
        comparisons = [each for group in all_groups(plan) for each in comparisons_of(plan, group)]
        session.build(spec.build for spec in comparisons[0].specs)
        return dict(
            zip((c.name.row.scenario for c in comparisons), session.run_tasks(map(task, comparisons)), strict=True)
        )


def test_each_condition_shows_the_fault_that_is_its_own(first_attempts):
    names = {name.removeprefix("check:condition-") for name in first_attempts["conditions"][0] if "check:" in name}
    assert names == {
        "storage-blocked.uncaught",
        "storage-junk.uncaught",
        "worker.uncaught",
        "started-twice.writes",
        "form-field-names.uncaught",
    }


def test_only_what_the_subject_holds_is_retained(first_attempts):
    names, (control,) = first_attempts["retention"]
    assert set(control.value.values()) == {"freed"}
    assert names == {"check:retained.shadow-hosts", "check:retained.nested-shadow-hosts"}


@pytest.mark.slow
def test_a_fault_that_needs_another_library_shows_in_real_work_and_in_one_order(tmp_path):
    """The neighbour keeps a method for itself, and the subject takes it away again."""
    neighbour = write_subject(tmp_path / "other", "window.other = CSSStyleSheet.prototype.insertRule;")
    subject = write_subject(tmp_path / "own", "if (window.other) CSSStyleSheet.prototype.insertRule = () => 0;")
    ran = run(tmp_path / "run", "--subject", subject, "--beside", neighbour, "--apps", "widgets", "--seeds", 1)
    verdicts = {cell["axes"].get("beside"): cell["verdict"] for cell in ran.cells.values()}
    assert verdicts == {None: "pass", "other-first": "fail", "other-last": "pass"}
    assert compatctl("report", ran.folder).returncode == 1


def test_what_one_program_does_to_the_page_is_gone_for_the_next(tmp_path):
    lines = (
        "document.adoptedStyleSheets = [new CSSStyleSheet()]",
        "window.name = 'left'",
        "[document.adoptedStyleSheets.length, window.name].join()",
        "document.replaceChildren()",
        "document.body.localName",
    )
    programs = tuple(Program(member="document.title", lines=(line,), call=0) for line in lines)
    subject = write_subject(tmp_path / "idle", "")
    with open_session({"subject": subject, "apps": "plain-html", "scenarios": "generated", "seeds": 1}) as session:
        plan = plan_from_options(session)
        record = session.run(comparisons_of(plan, all_groups(plan)[-1])[0].candidate.but(programs=programs))
    assert record.ending == "completed"
    assert [record.calls[each.key].seen for each in programs[2::2]] == [{"0 result": '"0,"'}, {"0 result": '"body"'}]
