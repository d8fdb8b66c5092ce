"""Chromium moves virtual time on by 10 ms for a write to storage. An app's timers must not turn that into a fault."""

import pytest

from tests.support import write_files, write_subject

KEEPS_A_SESSION = """let writes = 0;
const save = () => sessionStorage.setItem("kept-session", ++writes);
for (const type of ["click", "keydown"]) addEventListener(type, save, true);"""
SLOWS_TIMERS = """const later = setTimeout;
window.setTimeout = (task, ms) => later(task, ms + 90 * (ms > 400));"""
CONTROLS = """<!doctype html><h1>Timers</h1><p>A page with one button and one field.</p>
<button id="go">Go</button><input aria-label="Note" id="note"><p id="shown">Nothing yet</p>"""
CLICK = "  - click: {text: Go}\n"
TYPE = "  - {type: the quick brown fox jumps over the lazy dog, into: {label: Note}, every_ms: 2}\n"

TOAST = 'go.addEventListener("click", () => setTimeout(() => (shown.textContent = "Gone"), 4000), { once: true });'
DUE_AS_A_STEP_IS_READ = 'go.onclick = () => setTimeout(() => (shown.textContent = "Saved"), 455);'
# A click's work begins in the next task, which the subject's write puts off by 10 ms. It lasts two steps.
DUE_AS_A_STEP_IS_TAKEN = """let clicks = 0;
go.onclick = () => clicks++ || setTimeout(() => setTimeout(() => (shown.textContent = `Saved ${clicks}`), 994), 1);"""


def checked(check, tmp_path, script, steps, subject):
    write_files(
        tmp_path, {"dist/index.html": f"{CONTROLS}<script>{script}</script>", "flows/go.yaml": f"steps:\n{steps}"}
    )
    folder = write_subject(tmp_path / "subject", subject)
    return check("dist", "--subject", folder, "--flow", "flows")


def test_each_input_comes_when_the_controls_does(check, tmp_path):
    ran = checked(check, tmp_path, TOAST, CLICK * 9 + TYPE + CLICK, KEEPS_A_SESSION)
    assert ran.code == 0, ran.output
    trials = [each for each in ran.trials if "/go/" in each["id"]]
    times = {tuple(event["at_ms"] for event in each["schedule"] if event["kind"] == "step") for each in trials}
    assert (len(trials), len(times)) == (3, 1), times


@pytest.mark.parametrize("script", [DUE_AS_A_STEP_IS_READ, DUE_AS_A_STEP_IS_TAKEN], ids=["read", "taken"])
def test_a_timer_that_ties_with_a_step_is_not_held_against_the_subject(check, tmp_path, script):
    ran = checked(check, tmp_path, script, CLICK * 4, KEEPS_A_SESSION)
    assert ran.code == 0, ran.output
    assert any(each["attempt"] > 1 for each in ran.trials), "the first attempt was meant to differ"


def test_a_timer_that_the_subject_delays_past_a_reading_fails(check, tmp_path):
    ran = checked(check, tmp_path, DUE_AS_A_STEP_IS_READ.replace("455", "415"), CLICK * 2, SLOWS_TIMERS)
    assert (ran.code, "Saved" in ran.output) == (1, True), ran.output
