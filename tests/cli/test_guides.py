"""The guides' code blocks, as pasted. A block whose first line is a comment with a path is that file."""

import re
import shlex
from pathlib import Path

import pytest

from compatctl.builders.choose import open_builder
from compatctl.definitions.app import App, Layer
from compatctl.definitions.axes import Conditions, Overlay
from compatctl.definitions.matrix_file import MatrixFile
from compatctl.definitions.scenario import Route, Scenario
from compatctl.definitions.step import Step
from compatctl.definitions.subject import Subject
from compatctl.definitions.yaml_file import read_definition
from compatctl.genclass.records import ProbeReport
from tests.support import WITH_BOOT, compatctl, run, write_files, write_subject

DOCS = Path(__file__).parents[2] / "docs"
SWALLOWS_A_CLICK = 'addEventListener("click", (event) => event.stopPropagation(), {capture: true, once: true});'


def guide(name):
    return (DOCS / f"{name}.md").read_text()


def files_of(name, *paths):
    files = dict(re.findall(r"```\w+\n(?:#|//) (\S+)\n(.*?)```", guide(name), re.DOTALL))
    return {path: files[path] for path in paths or files}


def commands_of(name):
    return re.findall(r"```sh\n(.*?)```", guide(name), re.DOTALL)


@pytest.fixture(scope="module")
def run_shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guide")
    generate, start = commands_of("own-app")
    with open_builder("local", None, print).workspace() as workspace:  # has a new enough Node
        assert workspace.run(["sh", "-ec", generate], on_log=print).ok
        workspace.take("shop", folder / "shop")
    assert compatctl("init", "compat", cwd=folder).returncode == 0
    write_files(folder / "compat", files_of("own-app", "apps/shop/app.yaml", "scenarios/count.yaml"))

    def with_subject(name, entry):
        write_subject(folder / "compat/subjects" / name, entry)
        return run(folder / name, *shlex.split(start)[2:], "--subject", name, cwd=folder / "compat")

    return with_subject


def test_a_subject_that_does_nothing_passes_on_a_generated_app(run_shop):
    ran = run_shop("idle", "export {};")
    assert ran.code == 0, ran.output
    assert (ran.summary["clock"], ran.summary["determinism"]["identical"]) == ("virtual", 1)
    assert {name: cell["verdict"] for name, cell in ran.cells.items()} == {"shop/default/count/default": "pass"}


def test_a_broken_subject_fails_on_a_generated_app(run_shop):
    ran = run_shop("broken", SWALLOWS_A_CLICK)
    assert ran.code == 1, ran.output
    cell = ran.cells["shop/default/count/default"]
    assert (cell["verdict"], cell["control_buggy"], cell["subject_buggy"]) == ("fail", 0, 1)
    assert cell["differences"] == ["dom:center", "page:focus"]  # `center` is the nearest element with an id


def test_the_guides_scenario_passes_with_the_guides_subject(tmp_path):
    write_files(tmp_path, {"matrix.yaml": "subject: probed"} | files_of("own-scenario") | files_of("own-subject"))
    ran = run(tmp_path / "out", *shlex.split(commands_of("own-scenario")[0])[2:], cwd=tmp_path, env=WITH_BOOT)
    assert ran.code == 0, ran.output
    assert list(ran.cells) == ["plain-html/fetch/refused/default"]
    assert "plain-html/csp-page" in ran.boot


def test_a_scenario_can_follow_a_link_to_a_second_page(tmp_path):
    files = {
        "matrix.yaml": "{apps: [site], subject: idle}",
        "apps/site/app.yaml": "{static: ., entry: index.html, pages: [two.html], ready: a}",
        "apps/site/index.html": "<!doctype html><a href=two.html>Next</a>",
        "apps/site/two.html": "<!doctype html><h1>Two</h1>",
        "scenarios/link.yaml": "{apps: [site], steps: [click: a, wait_for: h1]}",
    }
    write_subject(write_files(tmp_path, files) / "subjects/idle", "export {};")
    ran = run(tmp_path / "out", "--preset", "smoke", cwd=tmp_path)
    assert (ran.code, list(ran.cells)) == (0, ["site/default/link/default"]), ran.output


def test_the_other_examples_are_valid(command, tmp_path):
    write_files(
        tmp_path,
        files_of("matrix")
        | files_of("verdicts")
        | files_of("own-layer")
        | files_of("own-app", "apps/react-next/app.yaml"),
    )
    code, output = command("list")
    assert code == 0, output
    assert re.search(r"react-next +axios +f\n", output)
    code, output = command("plan", "--preset", "nightly", "--known", "known.yaml", "--apps", "plain-html")
    assert (code, "960 trials" in output) == (0, True), output
    write_files(tmp_path, files_of("own-app", "apps/blog/app.yaml"))
    assert read_definition(tmp_path / "apps/blog/app.yaml", App).server_rendered


@pytest.mark.parametrize(
    ("name", "models"),
    [
        ("matrix", [MatrixFile, Overlay, Conditions]),
        ("own-app", [App]),
        ("own-layer", [Layer]),
        ("own-scenario", [Scenario, Step, Route]),
        ("own-subject", [Subject, ProbeReport]),
    ],
)
def test_a_guides_tables_name_every_key(name, models):
    tables = "".join(line for line in guide(name).splitlines() if line.startswith("|"))
    assert [key for model in models for key in model.model_fields if f"`{key}`" not in tables] == []
