"""Writes a flow's test, and beside it the HAR file, the library and the secrets."""

import base64
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from compatctl.backend.files import base_path_of
from compatctl.backend.site.front import SCRIPTS_PATH
from compatctl.browser.scripts import script_call
from compatctl.browser.tab import PROMPT_ANSWER, WINDOWS
from compatctl.builders.addition import SUBJECT_SCRIPT
from compatctl.builders.files import copy_files, write_json
from compatctl.engine.session import Session
from compatctl.errors import UsageError
from compatctl.judge.attempts import Resolution
from compatctl.masking.record import unmasked_record
from compatctl.masking.scenario import declared_secrets
from compatctl.plan.spec import Comparison, ScriptedBackend, SiteBackend, TrialSpec
from compatctl.records.plan import SecretsFile
from compatctl.records.recording import Recording
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord
from compatctl.replay import bundle
from compatctl.replay.flows.elements import elements_after
from compatctl.replay.flows.expectations import Expectations
from compatctl.replay.flows.har import Answered, answers_of, har_of, secrets_among
from compatctl.replay.flows.hiding import Hider
from compatctl.replay.flows.steps import UPLOADS, StepWriter
from compatctl.report.strips import first_step
from compatctl.store.folder import SECRETS_FILE, read_secrets, write_atomically, write_secrets
from compatctl.trial.setting import first_scripts

HAR_FILE = "flow.har"
MOST_DIFFERENCES = 5
_RUNNER = ("flow.cjs", "har.cjs", "secrets.cjs", *bundle.SHARED_FILES)
_HELPERS = ("beside", "middleOf", "pointIn", "secret")


def require_a_recording(site: SiteBackend) -> None:
    if site.test:
        raise UsageError("--emit-test: this flow is a Playwright test already. Add the library to your own suite.")
    if site.kind == "live":
        raise UsageError("--emit-test: a test holds a recording, and --reset makes none. Check again without --reset.")
    if site.target.base:
        raise UsageError("--emit-test: a test adds a library to one build, and --base compares two. Use the flow file.")


def emit_flow_test(
    file: Path,
    session: Session,
    comparison: Comparison,
    judged: Resolution,
    controls: Sequence[TrialRecord],
    names: Sequence[str],
) -> str:
    """Returns how to run it. `controls` are all of the repeat's, which tell what is steady enough to expect."""
    spec, site, beside = comparison.candidate, comparison.candidate.site, bundle.check_destination(file)
    assert site
    whole = [each for each in controls if each.ending == "completed" and not each.is_partial]
    if not (whole and judged.subject and judged.subject.steps):
        raise UsageError("--emit-test: a page never opened, or could not be read, so there is no test.")
    files = session.job.materials.sites[spec.name.row.app]
    recording, folder = read_secrets(files.recording).recording, files.folders.get(site.side.origin)
    assert recording
    found = bundle.chosen_differences(judged, names)
    answers = answers_of(recording, site.name, len(spec.steps) + 1, folder)
    seen = {secret for record in (*controls, judged.subject) for secret in record.originals.values()}
    hider = Hider(seen | declared_secrets(site.scenario) | secrets_among(recording, answers))
    sides = [unmasked_record(each) for each in (*whole, judged.subject)]
    expected = _expected(found, sides[:-1], sides[-1], hider, session.say)
    lines = _lines(spec, site, sides[0], expected, hider, base_path_of(folder) if folder else "")
    answers = [each for each in answers if each.exchange.is_asset or each.exchange.step <= max(expected)]
    if any(each.is_timed and each.step <= max(expected) for each in recording.of(site.name)):
        session.say("The app has sockets or streams, which a HAR file cannot play. The test may fail without them.")
    title = hider.literal(site.scenario.title or site.name)
    with bundle.drafted(beside) as draft:
        library, others = _write_library(session, spec, site, hider, draft)
        write_json(
            draft / "recording.json", write_app(draft, spec, recording, answers, folder, hider, others) | library
        )
    helpers = helpers_in([title, *lines])
    values = {"title": title, "lines": lines, "helpers": helpers, "files": json.dumps(f"./{beside.name}/flow.cjs")}
    warning = f" {HAR_FILE} holds the app's data. Its secrets are in {SECRETS_FILE}, which git ignores."
    return bundle.write_test(file, session.prepared.plan, "flow-test.js.j2", values, warning)


def helpers_in(lines: Sequence[str]) -> list[str]:
    return [name for name in _HELPERS if any(f"{name}(" in line for line in lines)]


def _expected(
    found: Sequence[Difference],
    controls: Sequence[TrialRecord],
    subject: TrialRecord,
    hider: Hider,
    say: Callable[[str], None],
) -> dict[int, list[str]]:
    """The lines that follow each step."""
    expected: dict[int, list[str]] = defaultdict(list)
    shown, left_out = 0, []
    for each in sorted(found, key=lambda each: first_step([each], subject)):
        if shown == MOST_DIFFERENCES:
            break
        step = first_step([each], subject)
        if each.name == "error:missed-step":
            lines = ["// With the library, the step above cannot be taken."]
        elif subject.ending == "completed" or step < len(subject.steps) - 1:
            lines = Expectations(each, step, controls, subject, hider).lines()
        else:  # It stopped sooner than the controls, so its end is not theirs.
            lines = []
        if lines:
            expected[step] += [line for line in lines if line not in expected[step]]
            shown += 1
        else:
            left_out.append(each.name)
    bundle.tell_left_out(left_out, say, has_others=bool(expected), again="compatctl check")
    return expected


def _lines(
    spec: TrialSpec, site: SiteBackend, control: TrialRecord, expected: dict[int, list[str]], hider: Hider, base: str
) -> list[str]:
    """Up to the last step that has something to expect."""
    first_page = site.side.origin + ("" if f"{spec.url}/".startswith(f"{base}/") else base) + spec.url
    lines = [f"await page.goto({hider.literal(first_page)});", "await app.settled();", *expected.get(0, ())]
    for number, step in enumerate(spec.steps[: max(expected)], 1):
        seen = [*elements_after(control, number), *elements_after(control, number - 1)]
        lines += ["", *StepWriter(hider, site.side.origin, seen).lines(step), "await app.settled();"]
        lines += expected.get(number, ())
    return [*lines, *expected.get(len(spec.steps) + 1, ())]


def _signed_in(recording: Recording, site: SiteBackend) -> dict[str, str]:
    """A state that was saved at one address serves the app at another, as it did in the check."""
    state: Any = recording.signed_in
    if not state:
        return {}
    own = [each for each in state["origins"] if each["origin"] == site.side.origin] or state["origins"][:1]
    origins = [each | {"origin": site.side.origin} for each in own]
    return {"storage-state": json.dumps(state | {"origins": origins})}


def write_app(
    into: Path,
    spec: TrialSpec,
    recording: Recording,
    answers: Sequence[Answered],
    folder: Path | None,
    hider: Hider,
    others: Sequence[str],
) -> dict[str, Any]:
    """What flow.cjs serves the app from. Gives its settings. Call it last, since it stores the hider's secrets.

    `others` are parts of the addresses of a library's scripts.
    """
    site = spec.site
    assert site
    copy_files({name: bundle.STANDALONE / name for name in _RUNNER}, into)
    write_json(into / HAR_FILE, har_of(answers, site.side.origin, site.date_ms, hider))
    for name in site.scenario.uploads:
        write_atomically(into / UPLOADS / name, base64.b64decode(site.files[name]))
    seeding = "((seed, others) => (aheadMs) => seedPage(seed, aheadMs, others))"
    write_atomically(into / "seeding.js", script_call("seeded", seeding, site.random_seed, others))
    write_secrets(into / SECRETS_FILE, SecretsFile(secrets=hider.originals | _signed_in(recording, site)))
    width, height = WINDOWS[site.scenario.window]
    return {
        "origin": site.side.origin,
        "indexPage": folder and f"{base_path_of(folder)}/index.html",
        "dateMs": site.date_ms,
        "warmUpMs": spec.warm_up_ms,
        "viewport": {"width": width, "height": height},
        "dismissesConfirms": site.is_crawled,
        "promptAnswer": PROMPT_ANSWER,
    }


def _write_library(
    session: Session, spec: TrialSpec, site: SiteBackend, hider: Hider, into: Path
) -> tuple[dict[str, Any], list[str]]:
    """Gives its settings, and parts of the addresses of its scripts."""
    materials, built = session.job.materials, session.job.materials.build(spec.build).folder
    assert spec.subject
    assert built, "its page was read"
    subject, origin = spec.subject.definition, site.side.origin
    copy_files({} if subject.script_tag else {"library.js": built / SUBJECT_SCRIPT}, into)
    # Without a site there is no seeding. The test does that itself, from the date on which it runs.
    unseeded = spec.but(backend=ScriptedBackend(name=site.name, scenario=site.scenario))
    write_atomically(into / "init.js", hider.text(first_scripts(unseeded, materials)[0]))
    others = [SCRIPTS_PATH, *([origin + subject.collector.path] if subject.collector else [])]
    settings = {
        "library": subject.script_tag or f"{origin}{SCRIPTS_PATH}library.js",
        "collector": subject.collector and subject.collector.model_dump(),
    }
    return settings | bundle.copy_subject(session, spec, into), [*others, *(mount.url for mount in materials.mounts)]
