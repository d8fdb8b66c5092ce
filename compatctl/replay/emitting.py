"""Writes a scripted trial as a Playwright test that needs no compatctl, with its files beside it."""

import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from compatctl.backend.server import RUNNERS
from compatctl.browser.scripts import script_call
from compatctl.builders.files import copy_files, write_json
from compatctl.engine.session import Session
from compatctl.errors import UsageError
from compatctl.judge.attempts import Resolution
from compatctl.masking.record import unmasked_record
from compatctl.plan.spec import Comparison
from compatctl.records.plan import SecretsFile
from compatctl.replay import bundle
from compatctl.replay.assertions import assertions_of
from compatctl.replay.recording import recording
from compatctl.store.folder import SECRETS_FILE, write_atomically, write_secrets
from compatctl.trial.setting import first_scripts

_RUNNER = (
    "api.cjs",
    "app.cjs",
    "lab.cjs",
    "outcome.cjs",
    "reproduce.cjs",
    "site.cjs",
    "visit.cjs",
    *bundle.SHARED_FILES,
)


def emit_test(file: Path, session: Session, comparison: Comparison, judged: Resolution, names: Sequence[str]) -> str:
    """Returns how to run it. `names` narrows the differences that it asserts."""
    spec, beside, plan = comparison.candidate, bundle.check_destination(file), session.prepared.plan
    sides = [unmasked_record(side) for side in (judged.control, judged.subject) if side and "answers" in side.measured]
    if len(sides) < 2:
        raise UsageError("--emit-test: a page never opened, or could not be read, so there is no test.")
    assertions = _assertions(comparison, replace(judged, control=sides[0], subject=sides[1]), names, session.say)
    with bundle.drafted(beside) as draft:
        _copy_materials(session, comparison, draft)
        facts = recording(comparison, sides[0], sides[1], assertions) | bundle.copy_subject(session, spec, draft)
        if has_secrets := spec.is_private and any(side.originals for side in sides):
            # They are in its steps key by key, so all of it is kept as a secret.
            write_secrets(draft / SECRETS_FILE, SecretsFile(secrets={"recording": json.dumps(facts)}))
        else:
            write_json(draft / "recording.json", facts)
    title = " ".join(filter(None, (plan.subject_info.name, "leaves", spec.name.id, "as it is without it")))
    values = {"title": json.dumps(title), "files": json.dumps(f"./{beside.name}/reproduce.cjs")}
    warning = f" Its recording has secrets, and is in {SECRETS_FILE}, which git ignores." * has_secrets
    return bundle.write_test(file, plan, "test.js.j2", values, warning)


def _assertions(
    comparison: Comparison, pair: Resolution, names: Sequence[str], say: Callable[[str], None]
) -> list[dict[str, Any]]:
    assert pair.control
    assert pair.subject
    chosen = bundle.chosen_differences(pair, names)
    assertions = {found.name: assertions_of(found, comparison, pair.control, pair.subject) for found in chosen}
    left_out = [name for name, own in assertions.items() if not own]
    bundle.tell_left_out(left_out, say, has_others=any(assertions.values()), again="compatctl run")
    return [assertion for own in assertions.values() for assertion in own]


def _copy_materials(session: Session, comparison: Comparison, into: Path) -> None:
    spec, app, materials = comparison.candidate, comparison.candidate.app, session.job.materials
    copy_files({name: bundle.STANDALONE / name for name in _RUNNER}, into)
    copy_files(RUNNERS, into / "page")
    texts = {f"page/files/{name}": text for name, text in spec.backend.files.items()}
    for side, own in (("control", comparison.baselines[0]), ("subject", spec)):
        built = materials.build(own.build).folder
        assert built, "its page was read"
        shutil.copytree(built if app.start else built / (app.static or "."), into / f"app-{side}", symlinks=True)
        texts[f"page/init-{side}.js"] = ";\n".join(first_scripts(own, materials)[1::-1])
    texts["page/plant.js"] = script_call("storage", "plantWebStorage")
    texts["page/storage.js"] = script_call("storage", "readStorage", spec.visit != "usual")
    texts["page/plant-more.js"] = script_call("storage", "plantDatabases") if spec.visit != "usual" else ""
    for name, text in texts.items():
        write_atomically(into / name, text)
