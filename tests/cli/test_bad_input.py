import re
import subprocess
import sys
import tarfile

import pytest

from tests.support import write_files

ONE_CELL = "--apps plain-html --layers fetch --scenarios c --seeds 1"
APP = "extends: plain-html\n"
SUBJECT = {"matrix.yaml": "subject: lib", "subjects/lib/init.js": ""}


@pytest.fixture
def refused(command, tmp_path):
    def check(words, message, files=None):
        write_files(tmp_path, files or {})
        code, output = command("run", *words.split())
        assert code == 2, output
        assert re.search(message, output, re.DOTALL), output
        assert not (tmp_path / "results").exists()

    return check


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--apps react-vit", "--apps: unknown app 'react-vit'. Did you mean 'react-vite'"),
        ("--layers Redux", "--layers: unknown layer 'Redux'. Did you mean 'redux'"),
        ("--scenarios a,navigate", "--scenarios: unknown scenario 'navigate'. Did you mean 'navigation'"),
        ("--modes gaurd", "--modes: unknown mode of standin 'gaurd'. Did you mean 'guard'"),
        ("--modes off", "--modes: the controls always run. Name a mode"),
        ("--preset smok", "--preset: unknown preset 'smok'. Did you mean 'smoke'"),
        ("--subject sentri", "--subject: unknown subject 'sentri'. Did you mean 'sentry'"),
        ("--subject mine.yaml", "--subject: there is no file mine.yaml"),
        ("--axis pag", "--axis: unknown axis 'pag'. Did you mean 'page'"),
        ("--axis page=hiden", "--axis: unknown page 'hiden'. Did you mean 'hidden'"),
        ("--clock rael", "--clock: unknown clock 'rael'. Did you mean 'real'"),
        ("--browser firefox --clock virtual", "--clock: only Chromium has the virtual clock"),
        ("--layers push --scenarios b", "Nothing is selected.*widen --apps"),
        ("--apps ,", "Nothing is selected"),
        ("--seeds 0", "--seeds"),
        ("--seeds 10000", "past the limit of 1,000,000"),
        ("--trial-timeout nan", "--trial-timeout"),
        ("--shard 3/2", "--shard 3/2: write I/N"),
        ("--matrix none.yaml", "none.yaml: cannot be read"),
        (f"{ONE_CELL} --package left-pad", "--package left-pad: write NAME=SPEC"),
        (f"{ONE_CELL} --runtime ./none.tgz", "none.tgz"),
        (f"{ONE_CELL} --model none", "none.*model.json|model.json.*none|none.*folder"),
        ("--no-control", "--no-control has no counterpart.*--seeds 1"),
        ("--report=old.json", "--report is now a command"),
    ],
)
def test_a_bad_flag_is_named(refused, words, message):
    refused(words, message)


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("matrix.yaml", "\nseed: 1", ":2: unknown key 'seed'. Did you mean 'seeds'"),
        ("matrix.yaml", "apps:\n- angular\n- nextapp", ":3: unknown app 'nextapp'. Did you mean 'next-app'"),
        ("matrix.yaml", "apps:\n  angular: [xrh]", ":2: unknown layer of angular 'xrh'. Did you mean 'xhr'"),
        ("matrix.yaml", "\nmodes: [heel]", ":2: unknown mode of standin 'heel'. Did you mean 'heal'"),
        ("matrix.yaml", "\nsubject: post-hog", ":2: unknown subject 'post-hog'. Did you mean 'posthog'"),
        ("matrix.yaml", "\nknown: none.yaml", ":2: there is no file none.yaml"),
        ("matrix.yaml", "\nseeds: true", ":2: seeds: should be a number"),
        ("matrix.yaml", "presets:\n  p: {app: all}", ":2: unknown key 'app'. Did you mean 'apps'"),
        ("apps/x/app.yaml", APP + "start: node 'a.js", ":2: start: .*unclosed quote"),
        ("apps/x/app.yaml", APP + "start: cd a && node b", ":2: start: .*without a shell"),
        ("apps/x/app.yaml", APP + "start: A=1 node b", ":2: start: .*move A=1 to `env`"),
        ("apps/x/app.yaml", APP + "start: ' '", ":2: start: the command is empty"),
        ("apps/x/app.yaml", APP + "ready: main >", ":2: ready: 'main >' is not a CSS selector"),
        ("apps/x/app.yaml", APP + "entry: none.js", ":2: there is no file .*none.js"),
        ("apps/x/app.yaml", APP + "source: ../none", ":2: there is no folder"),
        ("apps/x/app.yaml", "extends: x", ":1: `extends` leads in a circle"),
        ("layers/angular/x/layer.yaml", "\nlatent_bugs: [A]", ":2: unknown scenario 'A'. Did you mean 'a'"),
        ("layers/angular/x/layer.yaml", "\nlatent_bugs: a, b", r":2: latent_bugs: should be a \[list\]"),
        ("layers/angular/x/layer.yaml", "\nviews: [serch]", ":2: unknown view 'serch'. Did you mean 'search'"),
        ("scenarios/x.yaml", "view: search\nlatent_bugs: [a]", ":2: unknown key 'latent_bugs'"),
        ("scenarios/x.yaml", "view: search\nsteps:\n- click: text=Save", ":3: steps.0.click: .*not a CSS selector"),
        ("scenarios/x.yaml", "view: search\nsteps:\n- click: [id=a]", ":3: steps.0.click: .*put it in quotes"),
        ("scenarios/x.yaml", "view: search\nsteps:\n- click: #save", ":3: YAML reads #save as a comment"),
        ("scenarios/x.yaml", "view: search\nroutes:\n  r: {request: /api}", ":3: routes.r.request: write GET"),
        ("scenarios/x.yaml", "view: search\nfiles: [none.js]", ":2: there is no file"),
    ],
)
def test_a_bad_definition_is_named_with_its_line(refused, file, text, message):
    refused("", re.escape(file) + message, {"matrix.yaml": "", file: text})


def test_an_app_that_no_scenario_runs_on_does_not_drop_out(refused):
    files = {"matrix.yaml": "", "apps/x/app.yaml": "{static: ., entry: a.html, ready: p}", "apps/x/a.html": ""}
    refused("", r"No scenario runs on the app 'x'. Write one with `apps: \[x\]`", files)


def test_a_missing_browser_says_how_to_get_one(refused, monkeypatch, tmp_path):
    monkeypatch.setenv("COMPATCTL_CHROMIUM", str(tmp_path / "none"))
    refused(ONE_CELL, "COMPATCTL_CHROMIUM names .*Correct it or unset it")


def test_a_subject_that_cannot_be_installed_stops_the_run(refused):
    subject = "{name: lib, entry: init.js, packages: {left-pad: 999.0.0}}"
    refused(ONE_CELL, "left-pad.*999", SUBJECT | {"subjects/lib/subject.yaml": subject})


def test_a_tarball_that_is_not_genclass_is_refused(refused, tmp_path):
    write_files(tmp_path, {"package/package.json": '{"name": "other", "version": "1.0.0"}'})
    with tarfile.open(tmp_path / "other.tgz", "w:gz") as archive:
        archive.add(tmp_path / "package", "package")
    refused(f"{ONE_CELL} --runtime other.tgz", "other.tgz.*@genclass/runtime")


def test_a_damaged_model_is_refused(refused):
    refused(f"{ONE_CELL} --model model", "model.json", {"model/model.json": '{"files": '})


def test_a_model_for_a_subject_without_one_is_refused(refused):
    files = SUBJECT | {"subjects/lib/subject.yaml": "{name: lib, entry: init.js}"}
    refused(f"{ONE_CELL} --model .", "--model: the subject lib takes no model", files)


def test_upstreams_other_flags_work(command):
    flags = "--modes off,observe --seed-start 3 --workers 1 --no-pack --no-install --no-build --out planned"
    code, output = command("plan", *ONE_CELL.split(), *flags.split())
    assert code == 0, output
    assert "--no-build is not needed" in output
    assert "3 trials" in output


def test_a_damaged_graphql_schema_is_refused(refused):
    files = {"matrix.yaml": "", "scenarios/x.yaml": "{view: search, graphql: x.graphql}", "scenarios/x.graphql": "type"}
    refused("--apps plain-html --scenarios x", "x.graphql, of scenario x: not a GraphQL schema", files)


@pytest.mark.parametrize("words", ["--help", "build --apps plain-html"])
def test_a_quick_command_imports_nothing_heavy(words):
    call = [sys.executable, "-Ximporttime", "-m", "compatctl", *words.split()]
    ran = subprocess.run(call, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"playwright", "aiohttp", "docker", "onnxruntime", "numpy", "graphql", "distributed"}
