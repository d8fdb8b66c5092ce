"""Runs whose verdict, or the report of it, was once wrong."""

import json
from pathlib import Path

import pytest

from tests.support import compatctl, run, write_files, write_subject
from tests.trial.pages import run_page, trial

PLAIN = ("--apps", "plain-html", "--layers", "fetch", "--seeds", 1)
BANNER = """document.documentElement.append(Object.assign(document.createElement("aside"), {textContent: "We record"}));
localStorage.setItem("mine", "1");"""


def test_a_time_in_the_build_is_noise(tmp_path):
    matrix = Path(__file__).parent / "cases/stamped-app/matrix.yaml"
    ran = run(
        tmp_path / "run", "--subject", write_subject(tmp_path / "idle", ""), "--matrix", matrix, "--apps", "stamped"
    )
    assert ran.code == 0, ran.output
    assert (ran.summary["determinism"]["identical"], ran.summary["coverage"]["keys"]["varying"] > 0) == (0, True)


@pytest.mark.slow
def test_a_known_banner_excuses_nothing_else(tmp_path):
    def with_entry(name, entry, *flags):
        return run_page(tmp_path / name, "", *flags, entry=entry)

    first = with_entry("first", BANNER)
    assert (first.code, first.summary["activity"]["added_storage"]) == (1, ["local mine"]), first.output
    known = tmp_path / "known.yaml"
    written = compatctl("known", first.folder, "--out", known, "--reason", "Its notice")
    assert written.returncode == 0, written.stderr
    assert with_entry("again", BANNER, "--known", known).code == 0
    sheet = (
        BANNER + 'document.querySelector("aside").style.cssText = "position: fixed; inset: 50% 0 0; background: #fff";'
    )
    assert with_entry("sheet", sheet, "--known", known, "--fail-fast").code == 1


@pytest.mark.slow
def test_what_shows_on_the_real_clock_alone_fails(tmp_path):
    # Virtual time stands still within a task.
    entry = (
        "const start = performance.now(); for (let n = 0; n < 2e7; n++); if (performance.now() > start + 1) throw 1;"
    )
    subject = write_subject(tmp_path / "racy", entry)
    ran = run(tmp_path / "run", "--subject", subject, *PLAIN, "--scenarios", "f", env={"COMPATCTL_CLOCK_SAMPLE": "on"})
    verdicts = {name.rpartition("/")[2]: cell["verdict"] for name, cell in ran.cells.items()}
    assert (ran.code, verdicts) == (1, {"default": "pass", "default+clock=real": "fail"}), ran.output


def test_an_animation_hides_only_the_look_that_it_changes(tmp_path):
    script = 'document.querySelector("input").animate({opacity: [1, 0.5]}, {duration: 900, iterations: Infinity});'
    entry = """addEventListener("click", ({target: {style}}) => {
        style.color = "red";
        setTimeout(() => (style.color = ""), 2000);
    });"""
    ran = run_page(tmp_path, script, "--fail-fast", entry=entry)
    assert (ran.code, ran.summary["determinism"]["identical"]) == (1, 1), ran.output
    assert "rgb(255, 0, 0)" in json.dumps(trial(ran, "default")["screens"])


@pytest.mark.slow
def test_a_flood_of_log_lines_is_no_failure(tmp_path):
    ran = run_page(tmp_path, "", "--trial-timeout", 4, entry="for (let n = 0; n < 1e5; n++) console.log(n);")
    assert ran.code in (0, 3), ran.output


def test_an_app_whose_own_call_was_refused_cannot_pass(tmp_path):
    ran = run_page(tmp_path, 'onClick(() => fetch("http://api.example.test/save").catch(() => {}));')
    assert (ran.code, "api.example.test/save was refused" in ran.output) == (3, True), ran.output
    assert ran.summary["coverage"]["requests"]["refused"] > 0


def test_a_page_past_a_limit_cannot_pass(tmp_path):
    ran = run_page(tmp_path, "for (let n = 0; n <= 1000; n++) console.error(n);")
    assert (ran.code, "limit of 1000 different errors" in ran.output) == (3, True), ran.output


def test_no_patch_can_blind_the_observer(tmp_path):
    entry = """
        document.querySelector("main").appendChild(document.createElement("p")).attachShadow({mode: "closed"})
            .append("Hidden from scripts");
        Element.prototype.checkVisibility = Document.prototype.querySelectorAll = globalThis.getComputedStyle = null;
    """
    ran = run_page(tmp_path, "", "--fail-fast", entry=f"addEventListener('load', () => {{ {entry} }});")
    assert (ran.code, "Hidden from scripts" in ran.output) == (1, True), ran.output


def test_a_failed_boot_check_alone_is_listed_and_the_headline_agrees(tmp_path, monkeypatch):
    monkeypatch.delenv("COMPATCTL_BOOT_CHECKS")
    ran = run_page(tmp_path, "", entry='if (location.search.includes("gclid")) document.title = "Tracked";')
    text = (ran.folder / "RESULTS.md").read_text()
    details = text.partition("## What did not pass")[2].partition("\n## ")[0]
    assert (ran.code, "`page:title`" in details, "None." in details) == (1, True, False)
    assert "Bugs introduced" not in text
    assert trial(ran, "default")["page"]["title"] == ""


def test_a_check_that_cannot_read_one_global_still_compares_the_rest(tmp_path):
    files = {name: Path("scenarios", name).read_text() for name in ("checks/lab.js", "checks/globals.js")}
    files["checks/one.js"] = 'import all from "./globals.js"; export default {"members": all["global-members"]};'
    scenario = {"view": "lab", "clock": "real", "files": [*files], "steps": [{"run_checks": "checks/one.js"}]}
    write_files(
        write_files(tmp_path, {"matrix.yaml": "seeds: 1"}) / "scenarios", files | {"one.yaml": json.dumps(scenario)}
    )
    subject = write_subject(tmp_path / "zone", 'import "zone.js";', packages={"zone.js": "0.16.3"})
    ran = run(tmp_path / "run", "--subject", subject, "--scenarios", "one", *PLAIN, cwd=tmp_path)
    assert "check:members.FileReader" in ran.cells["plain-html/fetch/one/default"]["differences"], ran.output
