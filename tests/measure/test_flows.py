import pytest

from compatctl.errors import Exit
from compatctl.genclass.flows.judge import judge
from tests.measure.support import edited, measure, rows
from tests.support import compatctl, run, write_files, write_subject

# Cries wolf only once its storage has seen 25 clicks, which no single page load reaches.
NOISY = """
globalThis.reports = [];
addEventListener("click", ({ target }) => {
  if (target.dataset.testid !== "increment" || !COMPAT_CONFIG.learn) return;
  localStorage.clicks = Number(localStorage.clicks ?? 0) + 1;
  if (localStorage.clicks === "25") reports.push({ kind: "write", target: "<b>increment</b>" });
}, true);
"""
PROBE = """
const report = () => ({ state: "ready", flows: reports });
globalThis.__compatProbe = { state: () => "ready", busy: () => false, report };
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    words = ("--apps", "plain-html", "--boot-only", "--modes", "observe", "--workers", 1)
    return run(tmp_path_factory.mktemp("release") / "out", *words).folder


@pytest.fixture(scope="module")
def quiet(tmp_path_factory, release):
    return measure("flows", tmp_path_factory.mktemp("flows") / "out", "--into", release)


def test_a_quiet_subject_passes_the_gate(quiet):
    assert quiet.code == Exit.PASSED, quiet.output
    assert "0 in 60 repeats in one page load; 0 in 150 repeats across sessions" in quiet.section("flows")["lead"]
    assert "not GenClass's" in quiet.output
    assert "not GenClass's" in (quiet.folder / "RESULTS.md").read_text()


def test_each_absence_happens_and_is_found(quiet):
    table = rows(quiet.section("flows"))
    assert list(table) == ["request", "follow-up", "write", "navigation", "response"]
    # The stand-in, like GenClass, sees writes only in a store that it has discovered, and this app has none.
    assert table.pop("write")["found across sessions"] == "not applicable"
    assert "Found: 8 of 8 absences" in quiet.section("flows")["lead"]
    for row in table.values():
        assert row["shown to have happened"] == "2 of 2 breaks"
        assert row["found in one page load"] == row["found across sessions"] == "1 of 1 absence"
    broken = {name.split("=")[1]: made[-1].measured["flow"]["broken"] for name, made in quiet.records().items()}
    assert {name: (seen["statuses"], seen["wrote"], seen["navigated"]) for name, seen in broken.items()} == {
        "request+span": ([], False, False),
        "follow-up+span": ([200], True, False),
        "write+span": ([200], False, False),
        "navigation+span": ([], False, False),
        "response+span": ([None], False, False),
    }


def test_a_break_that_did_not_take_is_not_measured(quiet):
    def unbroken(reading):
        return {"flow": reading["flow"] | {"broken": reading["flow"]["sessions"][0]["repeats"][0]}}

    judged = judge(quiet.plan, edited(quiet.records(), "absent=request", measured=unbroken))
    assert judged.exit_code == Exit.INCONCLUSIVE
    assert rows(judged.sections["flows"].model_dump())["request"]["found in one page load"] == "not measured"


@pytest.mark.slow
def test_a_subject_that_reports_only_across_sessions_fails(tmp_path):
    subject = write_subject(tmp_path / "noisy", NOISY, probe="probe.js", measures={"flows": {"learn": True}})
    write_files(subject.parent, {"probe.js": PROBE})
    measured = measure("flows", tmp_path / "out", "--subject", subject)
    assert measured.code == Exit.FAILED, measured.output
    assert "0 in 60 repeats in one page load; 3 in 150 repeats across sessions" in measured.section("flows")["lead"]
    assert "Found: 0 of 10 absences" in measured.output
    assert "<b>increment" not in (measured.folder / "report.html").read_text()


def test_a_subject_without_flow_reports_is_not_measured(tmp_path):
    measured = measure("flows", tmp_path / "out", "--subject", write_subject(tmp_path / "nothing", "export {};\n"))
    assert (measured.code, measured.section("flows")["verdict"]) == (Exit.INCONCLUSIVE, "not-measured")


def test_into_adds_the_section_to_a_release(quiet, release):
    for name in ("RESULTS.md", "report.html"):
        assert "0 in 150 repeats across sessions" in (release / name).read_text()
    assert compatctl("diff", release, quiet.folder).returncode == Exit.USAGE


def test_into_refuses_another_subject_before_measuring(tmp_path, release):
    subject = write_subject(tmp_path / "nothing", "export {};\n")
    measured = measure("flows", tmp_path / "out", "--subject", subject, "--into", release)
    assert measured.code == Exit.USAGE
    assert "another subject" in measured.output
    assert not (tmp_path / "out").exists()
