"""One subject holds every script of harms/ and harmless/, and each mode runs one. Its first line says what it does."""

from pathlib import Path

import pytest

from compatctl.assembly import open_session
from compatctl.engine.running import plan_from_options
from compatctl.judge.attempts import MOST_ATTEMPTS
from compatctl.judge.facts import has_slipped
from compatctl.judge.group import GroupJudge
from compatctl.plan.specs import comparisons_of
from compatctl.plan.trials import all_groups
from tests.support import write_subject

HERE = Path(__file__).parent
HARMLESS = sorted(path.stem for path in (HERE / "harmless").glob("*.js"))
HARMS = {
    "asks-before-leaving": ("h", "page:leave-prompt"),
    "blank-at-start": ("h", "look:page"),
    "changes-referrer-policy": ("h", "request:items.referer"),
    "downloads-log": ("h", "page:downloads"),
    "empties-short-searches": ("h", "request:search"),
    "fills-storage-quota": ("h", "storage:room.local"),
    "frame-covers-button": ("h", "look:create.reach"),
    "freezes-on-input": ("boot", "time:input"),
    "interrupts-screen-readers": ("h", "look:added"),
    "moves-caret": ("h", "look:query.drawing"),
    "overwrites-clipboard": ("boot", "page:clipboard"),
    "page-jumps": ("h", "page:position"),
    "plays-chime": ("h", "page:sound"),
    "polls-when-idle": ("h", "error:never-quiet"),
    "removes-focus-ring": ("boot", "page:tab-order"),
    "shortens-cookies": ("h", "storage:cookie-hours.compatctl-choice"),
    "stale-after-reload": ("second-visit", "page:after-reload"),
    "stamps-write-bodies": ("f", "request:increment"),
    "traps-back-button": ("h", "page:history"),
    "unseen-tab-stops": ("boot", "page:tab-order"),
    "blocks-page-cache": ("second-visit", "page:back"),
}


@pytest.fixture(scope="module")
def first_attempt(tmp_path_factory):
    """Under never-worse, which allows the most; the harmless ones under transparent."""
    scripts = sorted(HERE.glob("harm*/*.js"))
    cases = "".join(f'"{path.stem}"() {{\n{path.read_text()}\n}},\n' for path in scripts)
    modes = {
        path.stem: {"promise": "never-worse" if path.stem in HARMS else "transparent", "config": {"case": path.stem}}
        for path in scripts
    }
    entry = f"({{{cases}}})[COMPAT_CONFIG.case]();"
    subject = write_subject(tmp_path_factory.mktemp("all"), entry, modes=modes, collector={"path": "/collect"})
    flags = {
        "subject": subject,
        "apps": ["plain-html"],
        "layers": ["fetch"],
        "scenarios": ["f", "h"],
        "seeds": 1,
        "workers": 1,
    }
    with open_session(flags) as session, pytest.MonkeyPatch.context() as patch:
        patch.delenv("COMPATCTL_BOOT_CHECKS")
        plan, records = plan_from_options(session), {}
        every = {
            (c.name.mode, c.boot_check or c.name.row.scenario): c
            for group in all_groups(plan)
            for c in comparisons_of(plan, group)
        }
        session.build(spec.build for spec in next(iter(every.values())).specs)

        def punctual(spec):
            """As in a run, a trial in which the harness itself broke or was late is no evidence, whatever it showed."""
            trials = (session.run(spec) for _ in range(MOST_ATTEMPTS))
            record = next((each for each in trials if not has_slipped(each) and each.ending != "harness-error"), None)
            assert record, "the harness broke or was late each time"
            return record

        def judged(name, where):
            comparison = every[name, where]
            judge = GroupJudge([comparison])
            # As in a run, a pair that virtual time could not serve goes on to the real clock.
            while lacking := [e for e in judge.as_run(comparison).specs if (e.name.id, 1) not in judge.records]:
                for spec in lacking:
                    records[spec.name] = records.get(spec.name) or punctual(spec)
                    judge.add(records[spec.name])
            return judge.resolution(comparison)

        yield judged


@pytest.mark.parametrize("name", HARMS)
def test_a_harm_is_seen(first_attempt, name):
    where, expected = HARMS[name]
    assert expected in first_attempt(name, where).names


@pytest.mark.parametrize("where", ["h", "boot", "second-visit"])
@pytest.mark.parametrize("name", HARMLESS)
def test_what_does_no_harm_passes(first_attempt, name, where):
    resolution = first_attempt(name, where)
    assert (resolution.verdict, resolution.differences) == ("pass", ()), resolution.reason
