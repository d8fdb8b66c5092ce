"""What a page changes in frames of real time, without touching its DOM."""

from tests.support import write_files, write_subject

PAGE = """<!doctype html><style>
@keyframes appear { from { opacity: 0 } }
#menu { animation: appear 60s steps(1) }
#notice { transition: opacity 60s }
a:hover { color: red }</style>
<button onclick="menu.hidden = false">Open</button><p id="menu" hidden>Menu</p>
<button onclick="notice.style.opacity = 0">Dismiss</button><p id="notice">Notice</p>
<button onclick="tip.hidden = false;
  tip.animate({ opacity: [0, 1] }, { duration: 60000, easing: 'steps(1)' })">Help</button>
<p id="tip" hidden>Tip</p><a href="#">Link</a>"""
FLOW = """steps:
  - click: {text: Open}
  - click: {text: Dismiss}
  - click: {text: Help}
  - hover: {text: Link}
"""
OPENS_LATE = """addEventListener("click", (event) => {
  if (!event.isTrusted || event.target.textContent !== "Open") return;
  event.stopPropagation();
  setTimeout(() => event.target.click(), 300);
}, true);"""


def test_a_fade_or_a_hover_is_timed_by_the_step_that_made_it(check, tmp_path, harmless):
    write_files(tmp_path, {"dist/index.html": PAGE, "flows/fades.yaml": FLOW})
    ran = check("dist", "--subject", harmless, "--flow", "flows")
    assert ran.code == 0, ran.output
    trials = [each for each in ran.trials if "/fades/" in each["id"]]
    assert trials
    for trial in trials:
        steps = [event["at_ms"] for event in trial["schedule"] if event["kind"] == "step"]
        slots = [slot for slot in trial["screens"]["slots"] if slot["facet"] == "dom"]
        last_changes = [
            next(slot["values"][-1][0] for slot in slots if f'"{text}"' in str(slot["values"]))
            for text in ("Menu", "Notice", "Tip", "Link")
        ]
        assert [0 <= at - step < 50 for step, at in zip(steps, last_changes, strict=True)] == [True] * 4, last_changes


def test_a_fade_that_begins_late_fails(check, tmp_path):
    write_files(tmp_path, {"dist/index.html": PAGE, "flows/fades.yaml": FLOW})
    ran = check("dist", "--subject", write_subject(tmp_path / "late", OPENS_LATE), "--flow", "flows")
    assert (ran.code, "ms later" in ran.output) == (1, True), ran.output
