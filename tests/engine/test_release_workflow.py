"""The release workflow from its first job to its last, on two releases of the stand-in, built in containers."""

import json
import re
import shutil
import subprocess

import pytest

from tests.builders.conftest import running_engine  # noqa: F401
from tests.engine.actions import ROOT, Actions
from tests.support import write_files

pytestmark = pytest.mark.slow

MATRIX = """
apps: {plain-html: [fetch]}
presets:
  narrow: {scenarios: [b, c], seeds: 1, modes: [observe, heal]}
  real-apps: {apps: [board], scenarios: all, seeds: 1, modes: [heal]}
"""
RELEASE = ".github/workflows/release.yml"
AS_FOR_A_USER = {f"COMPATCTL_{name}": "on" for name in ("BOOT_CHECKS", "CLOCK_SAMPLE", "TRACE_CAUSES")}


def release(place, engine, version, edit=str, **inputs):
    actions = Actions(place, version, write_files(place / "repository", {"matrix.yaml": MATRIX}))
    actions.variables = AS_FOR_A_USER | {"DOCKER_HOST": engine.host}
    package, tarballs = shutil.copytree(ROOT / "subjects/standin/package", place / f"package-{version}"), "tarball"
    manifest, script = package / "package.json", package / "dist/genclass.global.min.js"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": version}))
    script.write_text(edit(script.read_text()))
    actions.artifact(tarballs).mkdir(parents=True)
    subprocess.run(
        ["npm", "pack", "--silent", "--pack-destination", actions.artifact(tarballs)], cwd=package, check=True
    )
    usual = {"subject": "standin", "tarball-artifact": tarballs, "preset": "narrow", "image": engine.image or ""}
    actions.run(RELEASE, usual | inputs)
    return actions


@pytest.fixture(scope="module")
def ran(running_engine, tmp_path_factory):  # noqa: F811
    place = tmp_path_factory.mktemp("releases")
    # The earlier release takes no double click for one, and so never blocks the second write.
    earlier = {"shards": "1", "measurements": "cost", "real-apps": False}
    release(place, running_engine, "0.9.0", lambda script: script.replace(',"click")', ',"never")'), **earlier)
    actions = release(place, running_engine, "1.0.0", shards="2", **{"baseline-run-id": "0.9.0"})
    (place / "log.txt").write_text(actions.log)
    assert running_engine.containers() == []
    return actions


@pytest.fixture(scope="module")
def chapters(ran):
    text = (ran.artifact("release-report") / "RESULTS.md").read_text()
    return dict(chapter.partition("\n")[::2] for chapter in re.split(r"^##? ", text, flags=re.MULTILINE))


def test_only_the_last_step_fails_and_only_for_the_stand_in_and_the_selection(ran):
    [(name, _, output)] = (step for step in ran.steps if step[1])
    assert name == "Check that it is fit to ship", ran.log
    assert [line[:26] for line in output.splitlines()[1:]] == [
        "- These are a stand-in's f",
        "- The run covers less than",
    ]


@pytest.mark.parametrize("artifact", ["release-report", "release-real-apps-report"])
def test_every_build_was_made_in_a_container(ran, artifact):
    summary = json.loads((ran.artifact(artifact) / "summary.json").read_text())
    assert {builder["name"] for builder in summary["builders"]} == {"container"}


def test_no_artifact_has_secrets(ran):
    assert list(ran.artifact("").rglob("plan.json"))
    assert list(ran.artifact("").rglob("secrets.json")) == []


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("Bugs, actions and findings by layer", "| 0 of 1 wrong, 1 fixed, 1 action, 1 finding |"),
        ("Changes since the baseline", "| Latent bugs fixed | 0 of 1 buggy run | 1 of 1 buggy run |"),
        ("The real-apps run", "| board | pass |"),
        ("Cost", "plain-html"),
        ("Screenshots", "0 of 12 views"),
        ("Visual reports", "low-contrast"),
        ("Flow expectations", "follow-up"),
        ("Limits", "No model was loaded"),
    ],
)
def test_the_report_has_each_section(chapters, title, words):
    assert words in chapters[title]
