"""What every emitted test has: its file, a folder beside it with the library, and the way to run it."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from compatctl.builders.esbuild import BUNDLE_FLAGS, ESBUILD_VERSION
from compatctl.builders.files import copy_files, remove_tree, write_json
from compatctl.builders.snapshot import entry_files, install_files
from compatctl.engine.session import Session
from compatctl.errors import UsageError, require_known
from compatctl.judge.attempts import Resolution
from compatctl.judge.differences import first_of_each
from compatctl.plan.plan import Plan
from compatctl.plan.spec import TrialSpec
from compatctl.records.summary import Difference
from compatctl.report.escaping import shell_word, visible

WS_VERSION = "8.23.4"
STANDALONE = Path(__file__).parent / "standalone"
SHARED_FILES = ("cdn.cjs", "files.cjs", "subject.cjs")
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


@contextmanager
def drafted(beside: Path) -> Iterator[Path]:
    """The folder gets its name only once it is whole."""
    beside.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".compatctl-", dir=beside.parent) as scratch:
        (draft := Path(scratch) / "files").mkdir()
        yield draft
        draft.rename(beside)


def chosen_differences(pair: Resolution, names: Sequence[str]) -> tuple[Difference, ...]:
    every = {found.name: found for found in first_of_each(pair.differences + pair.known)}
    for name in names:
        require_known(name, every, "difference", "--difference")
    return first_of_each([every[name] for name in names] or pair.differences or pair.known)


def tell_left_out(names: Sequence[str], say: Callable[[str], None], *, has_others: bool, again: str) -> None:
    if not has_others:
        raise UsageError(f"--emit-test: a page test cannot show {', '.join(names)}. Repeat that with `{again}`.")
    if names:
        say(f"The test leaves out {', '.join(names)}, which a page test cannot show.")


def copy_subject(session: Session, spec: TrialSpec, into: Path) -> dict[str, Any]:
    """Its sources, to build another version from, and what it loads. Returns what recording.json must say of them."""
    assert spec.subject
    packed, subject, app = session.prepared.subject, spec.subject.definition, spec.name.row.app
    entry, sources = entry_files(packed, app)
    replies = subject.collector.replies.values() if subject.collector else ()
    copy_files(install_files(packed, app) | {f"source/{n}": path for n, path in sources.items()}, into / "subject")
    copy_files({name: packed.folder / name for name in replies}, into)
    mounts = []
    for index, mount in enumerate(session.job.materials.mounts):
        shutil.copytree(mount.folder, into / f"cdn/{index}")
        remove_tree(into / f"cdn/{index}/node_modules")
        package = subject.cdn[index].package if index < len(subject.cdn) else None
        mounts.append({"url": mount.url.rstrip("/"), "main": mount.main, "inner": mount.inner, "package": package})
    return {"cdn": mounts, "bundle": {"entry": f"source/{entry}", "esbuild": ESBUILD_VERSION, "flags": BUNDLE_FLAGS}}


def write_test(file: Path, plan: Plan, template: str, values: Mapping[str, object], warning: str) -> str:
    """Returns how to run it."""
    packages = [package.name for package in plan.subject_info.packages]
    other_version = f"SUBJECT={shell_word(f'{packages[0]}@VERSION')}" if packages else None
    # One package.json may come to serve tests of both kinds, so it has what either needs.
    needs = {"@playwright/test": version("playwright"), "ws": WS_VERSION}
    install = f"npm install --save-dev {' '.join(f'{name}@{pinned}' for name, pinned in needs.items())}"
    source = (STANDALONE / template).read_text(encoding="utf-8")
    text = (
        Environment(undefined=StrictUndefined, keep_trailing_newline=True)
        .from_string(source)
        .render(values, install=install, other_version=other_version, caveat=visible(plan.subject_info.caveat))
    )
    beside = file.with_name(f"{file.name.rsplit('.', 2)[0]}-files")
    file.write_text(text, encoding="utf-8")
    if not (manifest := file.with_name("package.json")).exists():
        write_json(manifest, {"private": True, "devDependencies": needs})
    run = f"npx playwright test {shell_word(file.name)}"
    steps = [f"cd {shell_word(str(file.parent))}", install, run, *([f"{other_version} {run}"] if packages else [])]
    return f"\nWrote {file} and {beside.name}/.{warning} To run it:\n" + "\n".join(f"  {step}" for step in steps)
