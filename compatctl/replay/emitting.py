"""Writes a Playwright test that needs no compatctl, with its files beside it."""

import json
import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from compatctl.backend.server import RUNNERS
from compatctl.browser.scripts import script_call
from compatctl.builders.esbuild import BUNDLE_FLAGS, ESBUILD_VERSION
from compatctl.builders.files import copy_files, remove_tree, write_json
from compatctl.builders.snapshot import entry_files, install_files
from compatctl.definitions.axes import Conditions
from compatctl.engine.session import Session
from compatctl.errors import UsageError, require_known
from compatctl.judge.attempts import Resolution
from compatctl.judge.differences import first_of_each
from compatctl.masking.record import unmasked_record
from compatctl.plan.spec import Comparison
from compatctl.replay.assertions import assertions_of
from compatctl.replay.recording import recording
from compatctl.report.escaping import shell_word, visible
from compatctl.store.folder import write_atomically
from compatctl.trial.setting import first_scripts

WS_VERSION = "8.23.4"
_STANDALONE = Path(__file__).parent / "standalone"
_TEST_NAME = re.compile(r"(.+)\.(?:spec|test)\.(?:m?js|ts)")


def check_destination(file: Path) -> Path:
    """Returns the folder that goes beside the test."""
    if not (match := _TEST_NAME.fullmatch(file.name)):
        raise UsageError(f"--emit-test {file}: Playwright finds a test by its name. Name it like repro.spec.js.")
    beside = file.with_name(f"{match[1]}-files")
    for path in (file, beside):
        if path.exists() or path.is_symlink():
            raise UsageError(f"--emit-test: {path} exists already. Remove it, or choose another name.")
    return beside


def emit_test(file: Path, session: Session, comparison: Comparison, judged: Resolution, names: Sequence[str]) -> str:
    """Returns how to run it. `names` narrows the differences that it asserts."""
    spec, beside, plan = comparison.candidate, check_destination(file), session.prepared.plan
    if spec.conditions != Conditions() or spec.browser != "chromium" or spec.visit == "second" or spec.neighbour:
        raise UsageError(
            "--emit-test: a test is one visit in Chromium under no special conditions. Choose such a trial."
        )
    if spec.site:
        raise UsageError("--emit-test: a test holds a scripted backend, which a check has not. Use its flow file.")
    if spec.app.is_dev_server:
        raise UsageError("--emit-test: a test holds built files, and no dev server. Repeat this with `compatctl run`.")
    sides = [unmasked_record(side) for side in (judged.control, judged.subject) if side and "answers" in side.measured]
    if len(sides) < 2:
        raise UsageError("--emit-test: a page never opened, or could not be read, so there is no test.")
    assertions = _assertions(comparison, replace(judged, control=sides[0], subject=sides[1]), names, session.say)
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".compatctl-", dir=file.parent) as scratch:
        draft = Path(scratch) / "files"
        facts = recording(comparison, sides[0], sides[1], assertions) | _copy_materials(session, comparison, draft)
        write_json(draft / "recording.json", facts)
        draft.rename(beside)
    packages = [package.name for package in plan.subject_info.packages]
    template = Environment(undefined=StrictUndefined, keep_trailing_newline=True).from_string(
        (_STANDALONE / "test.js.j2").read_text(encoding="utf-8")
    )
    title = " ".join(filter(None, (plan.subject_info.name, "leaves", spec.name.id, "as it is without it")))
    other_version = f"SUBJECT={shell_word(f'{packages[0]}@VERSION')}" if packages else None
    needs = {"@playwright/test": version("playwright"), "ws": WS_VERSION}
    install = f"npm install --save-dev {' '.join(f'{name}@{pinned}' for name, pinned in needs.items())}"
    text = template.render(
        title=json.dumps(title),
        files=json.dumps(f"./{beside.name}/reproduce.cjs"),
        install=install,
        other_version=other_version,
        caveat=visible(plan.subject_info.caveat),
    )
    file.write_text(text, encoding="utf-8")
    if not (manifest := file.with_name("package.json")).exists():
        write_json(manifest, {"private": True, "devDependencies": needs})
    run = f"npx playwright test {shell_word(file.name)}"
    steps = [f"cd {shell_word(str(file.parent))}", install, run, *([f"{other_version} {run}"] if packages else [])]
    warning = " That folder holds the scenario's passwords and tokens." * bool(sides[0].originals.keys() & plan.secrets)
    return f"\nWrote {file} and {beside.name}/.{warning} To run it:\n" + "\n".join(f"  {step}" for step in steps)


def _assertions(
    comparison: Comparison, pair: Resolution, names: Sequence[str], say: Callable[[str], None]
) -> list[dict[str, Any]]:
    assert pair.control
    assert pair.subject
    every = {found.name: found for found in pair.differences + pair.known}
    for name in names:
        require_known(name, every, "difference", "--difference")
    chosen = first_of_each([every[name] for name in names] or pair.differences or pair.known)
    assertions = {found.name: assertions_of(found, comparison, pair.control, pair.subject) for found in chosen}
    left_out = ", ".join(name for name, own in assertions.items() if not own)
    if not any(assertions.values()):
        raise UsageError(f"--emit-test: a page test cannot show {left_out}. Repeat that with `compatctl run`.")
    if left_out:
        say(f"The test leaves out {left_out}, which a page test cannot show.")
    return [assertion for own in assertions.values() for assertion in own]


def _copy_materials(session: Session, comparison: Comparison, into: Path) -> dict[str, Any]:
    """Returns what recording.json must say of them."""
    spec, packed, materials = comparison.candidate, session.prepared.subject, session.job.materials
    row, subject, app = spec.name.row, comparison.subject, spec.app
    copy_files({path.name: path for path in _STANDALONE.glob("*.cjs")}, into)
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
    entry, sources = entry_files(packed, row.app)
    replies = subject.collector.replies.values() if subject.collector else ()
    copy_files(install_files(packed, row.app) | {f"source/{n}": path for n, path in sources.items()}, into / "subject")
    copy_files({name: packed.folder / name for name in replies}, into)
    mounts = []
    for index, mount in enumerate(materials.mounts):
        shutil.copytree(mount.folder, into / f"cdn/{index}")
        remove_tree(into / f"cdn/{index}/node_modules")
        package = subject.cdn[index].package if index < len(subject.cdn) else None
        mounts.append({"url": mount.url.rstrip("/"), "main": mount.main, "inner": mount.inner, "package": package})
    return {"cdn": mounts, "bundle": {"entry": f"source/{entry}", "esbuild": ESBUILD_VERSION, "flags": BUNDLE_FLAGS}}
