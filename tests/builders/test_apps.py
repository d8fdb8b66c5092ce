import dataclasses
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from compatctl.builders.apps import build_app, build_key, resolve_app
from compatctl.builders.builder import StoppedError
from compatctl.builders.installed import install_subject
from compatctl.builders.node import host_environment
from compatctl.builders.staging import stage_app
from compatctl.definitions.app import Layer
from compatctl.definitions.catalog import LayerSource
from tests.builders.support import MARKER, all_bytes, build, make_app, make_package, pack, run_node, write

PRINT_MARKS = "globalThis.__compat = { mark: console.log }; await import(process.argv[1]);"


def module_app(folder, code="console.log('app');", files=None, **keys):
    files = {"src/main.mjs": code, **(files or {})}
    return make_app(folder, files, entry="src/main.mjs", start="node src/main.mjs", **keys)


def printed_by(script):
    return run_node("--input-type=module", "-e", PRINT_MARKS, script)


def test_the_subject_runs_between_the_marks_and_before_the_app(tmp_path, local):
    make_package(tmp_path / "lib", "console.log('package');")
    files = {"init.js": "import './setup.js'; import 'tiny-lib';", "setup.js": "console.log('setup');"}
    packed = pack(tmp_path / "subject", local, files, packages={"tiny-lib": "../lib"})
    app = module_app(tmp_path / "app")
    subject_build = build(app, local, packed).folder
    assert printed_by(subject_build / "src/main.mjs") == ["before", "setup", "package", "after", "app"]
    assert printed_by(build(app, local).folder / "src/main.mjs") == ["app"]


def test_an_html_app_gets_one_classic_script_even_from_typescript(tmp_path, local):
    files = {
        "init.ts": "import { word } from './word'; console.log(word);",
        "word.ts": "export const word: string = 'ts';",
    }
    packed = pack(tmp_path / "subject", local, files, entry="init.ts")
    app = make_app(tmp_path / "app", {"index.html": "<p>hi"}, build="mkdir dist && cp index.html dist", static="dist")
    folder = build(app, local, packed).folder
    assert (folder / "dist/index.html").read_text() == '<script src="/compat-subject.js" defer></script><p>hi'
    assert printed_by(folder / "dist/compat-subject.js") == ["before", "ts", "after"]


def test_a_script_tag_takes_the_place_of_the_entry(tmp_path, local):
    packed = pack(tmp_path / "subject", local, script_tag="https://cdn.example/lib?a&b")
    folder = build(make_app(tmp_path / "app"), local, packed).folder
    assert (folder / "index.html").read_text() == '<script src="https://cdn.example/lib?a&amp;b"></script>'
    assert MARKER.encode() not in all_bytes(folder)


def test_a_key_depends_only_on_what_enters_the_build(tmp_path, local):
    app, other_app = module_app(tmp_path / "app"), module_app(tmp_path / "other")
    info = resolve_app(app, local)

    def key(name, files=None, **keys):
        return build_key(app, info, pack(tmp_path / name, local, files, **keys), local)

    control = build(app, local)
    subject_build = build(app, local, pack(tmp_path / "a", local))
    assert MARKER.encode() in all_bytes(subject_build.folder)
    assert MARKER.encode() not in all_bytes(control.folder)
    plain = subject_build.record.key
    assert key("b", {"p.js": ""}, probe="p.js", config={"a": 1}, modes={"guard": {}}) == plain
    assert key("c", {"own.js": ""}, apps={other_app.id: {"entry": "own.js"}}) == plain
    assert key("d", {"own.js": ""}, apps={app.id: {"entry": "own.js"}}) != plain
    assert key("e", {"init.js": "other();"}) not in (plain, control.record.key)
    assert build(app, local) == dataclasses.replace(control, cached=True)


def test_a_changed_layer_rebuilds_only_its_app(tmp_path, local):
    def layered(name):
        folder = write(tmp_path / "layers" / name, {"index.js": name, "layer.yaml": ""})
        return dataclasses.replace(make_app(tmp_path / name), layers={"state": LayerSource(Layer(), folder)})

    apps = [layered("one"), layered("two")]
    assert [build(app, local).cached for app in apps] == [False, False]
    write(tmp_path / "layers/two", {"index.js": "changed"})
    one, two = (build(app, local) for app in apps)
    assert (one.cached, two.cached) == (True, False)
    assert [path.name for path in (two.folder / "layers/state").iterdir()] == ["index.js"]
    assert (two.folder / "layers/state/index.js").read_text() == "changed"


def test_output_results_and_definitions_are_not_part_of_an_app(tmp_path, local):
    app = module_app(tmp_path / "app", files={"public/a.txt": ""}, build="true", output=["dist", "public"])
    before = resolve_app(app, local).hash
    noise = ["node_modules/a.js", ".git/HEAD", "dist/a.js", "results/run-1/plan.json", "compat/matrix.yaml"]
    noise += ["compat/scenarios/a.yaml", "matrix.yaml", "scenarios/a.yaml", "apps/mine/app.yaml", "subjects/s/init.js"]
    write(app.folder, dict.fromkeys(noise, "noise"))
    (app.folder / "src/up").symlink_to("..")
    assert resolve_app(app, local).hash == before
    stage_app(app, tmp_path / "staged")
    assert sorted(path.name for path in (tmp_path / "staged").iterdir()) == ["name.txt", "public", "src"]
    write(app.folder, {"public/a.txt": "changed"})
    assert resolve_app(app, local).hash != before


def test_a_source_that_changed_after_planning_is_not_cached_under_the_old_key(tmp_path, local):
    app = make_app(tmp_path / "app")
    info = resolve_app(app, local)
    write(app.folder, {"index.html": "changed"})
    record = build_app(app, info, None, local, print).record
    assert record.failure == "environment"
    assert "has changed" in record.log


@pytest.fixture
def locked_app(tmp_path):
    files = {"package.json": {"dependencies": {"ms": "2.0.0"}}}
    app = module_app(tmp_path / "app", files=files, versions=["ms"], env={"UNIQUE": tmp_path.name})
    subprocess.run(["npm", "install", "--package-lock-only"], cwd=app.folder, env=host_environment(), check=True)
    return app


def version_in(folder, name):
    return json.loads((folder / "node_modules" / name / "package.json").read_text())["version"]


def test_a_peer_is_the_apps_copy_and_the_app_installs_once(tmp_path, local, locked_app):
    make_package(tmp_path / "lib", "import 'ms'; import 'isarray';", peerDependencies={"ms": "*", "isarray": "2.0.5"})
    packed = pack(tmp_path / "subject", local, {"init.js": "import 'tiny-lib';"}, packages={"tiny-lib": "../lib"})
    install_subject(packed, local)
    lines = []
    with ThreadPoolExecutor(2) as pool:
        _, built = pool.map(lambda subject: build(locked_app, local, subject, lines.append), [None, packed])
    assert sum(line.startswith("added ") for line in lines) == 1
    assert version_in(built.folder, "ms") == "2.0.0"
    assert not (built.folder / "compat-subject/node_modules/ms").exists()
    assert version_in(built.folder / "compat-subject", "isarray") == "2.0.5"
    assert printed_by(built.folder / "src/main.mjs") == ["before", "after", "app"]


def test_a_subjects_own_dependency_leaves_the_apps_alone(tmp_path, local, locked_app):
    folder = build(locked_app, local, pack(tmp_path / "subject", local, packages={"ms": "2.1.3"})).folder
    assert (version_in(folder, "ms"), version_in(folder / "compat-subject", "ms")) == ("2.0.0", "2.1.3")
    assert (folder / "package-lock.json").read_text() == (locked_app.folder / "package-lock.json").read_text()


def test_packages_replace_an_apps_locked_versions(local, locked_app):
    assert resolve_app(locked_app, local).versions == {"ms": "2.0.0"}
    definition = locked_app.definition.model_copy(update={"packages": {"ms": "~2.1.0"}})
    varied = dataclasses.replace(locked_app, definition=definition)
    assert resolve_app(varied, local).versions == {"ms": "2.1.3"}
    assert version_in(build(varied, local).folder, "ms") == "2.1.3"


def test_a_warm_run_needs_no_command_of_the_builder(tmp_path, local, locked_app, monkeypatch):
    make_package(tmp_path / "lib")

    def everything():
        packed = pack(tmp_path / "subject", local, packages={"tiny-lib": "../lib", "ms": "2.1.3"})
        install_subject(packed, local)
        return [build(locked_app, local, subject).cached for subject in (None, packed)]

    def refuse():
        raise StoppedError

    assert everything() == [False, False]
    monkeypatch.setattr(local, "workspace", refuse)
    assert everything() == [True, True]


def test_an_entry_that_does_not_compile_breaks_the_apps_build(tmp_path, local):
    packed = pack(tmp_path / "subject", local, {"init.js": "import './absent.js';"})
    record = build(make_app(tmp_path / "app"), local, packed).record
    assert record.failure == "build"
    assert "absent.js" in record.log


def test_a_subjects_install_that_fails_in_one_app_is_that_apps_build_failure(tmp_path, local):
    make_package(tmp_path / "lib", scripts={"postinstall": "exit 1"})
    packed = pack(tmp_path / "subject", local, apps={"one": {"packages": {"tiny-lib": "../lib"}}})
    records = [build(module_app(tmp_path / name), local, packed).record for name in ("one", "two")]
    assert [record.failure for record in records] == ["build", None]


def test_a_build_that_fails_once_is_not_a_failure(tmp_path, local):
    app = make_app(
        tmp_path / "app", build='test -e "$SEEN" || { touch "$SEEN"; exit 1; }', env={"SEEN": f"{tmp_path}/x"}
    )
    assert build(app, local).record.failure is None
