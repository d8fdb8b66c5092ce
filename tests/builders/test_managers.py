"""Each app locks is-odd 2.0.0 under a range that 3.0.1 also fits."""

import json
from contextlib import nullcontext

import pytest

from compatctl.builders.apps import resolve_app
from compatctl.builders.choose import open_builder
from compatctl.builders.files import list_files
from compatctl.builders.managers import manager_of, require_own_lock
from compatctl.errors import UsageError
from tests.builders.support import MARKER, build, make_app, make_package, pack, write

MANAGERS = {
    "npm": ("package-lock.json", {}),
    "pnpm": ("pnpm-lock.yaml", {"devEngines": {"packageManager": {"name": "pnpm", "version": "12.31.0"}}}),
    "yarn": ("yarn.lock", {}),
    "yarn-pnp": ("yarn.lock", {"packageManager": "yarn@4.19.0"}),
    "bun": ("bun.lock", {}),
}
ENTRY = 'const { version } = (await import("is-odd/package.json", { with: { type: "json" } })).default;'
ENTRY += "console.log(version, globalThis.seen);"


def manifest(name, spec):
    return {"name": "odd", "private": True, "type": "module", "dependencies": {"is-odd": spec}, **MANAGERS[name][1]}


@pytest.fixture(scope="module")
def locks():
    return {}


def locked_app(name, folder, locks, **keys):
    """The manager itself writes the lock file, so none with a registry's address is kept."""
    lock = MANAGERS[name][0]
    if name not in locks:
        named = {"packageManager": name.replace("yarn", "yarn@1.22.22")}
        declared = manifest(name, "2.0.0") | ({} if MANAGERS[name][1] else named)
        made = build(make_app(folder / "first", {"package.json": declared}), open_builder("local", None, print))
        assert made.folder, made.record.log
        text = (made.folder / lock).read_text()
        for before in ('"is-odd": "', "specifier: ", 'is-odd: "npm:', '\n"is-odd@npm:', "\nis-odd@"):
            text = text.replace(f"{before}2.0.0", f"{before}^2.0.0 || ^3.0.0")
        locks[name] = text.replace("\nis-odd@^2.0.0 || ^3.0.0:", '\n"is-odd@^2.0.0 || ^3.0.0":')
    files = {"package.json": manifest(name, "^2.0.0 || ^3.0.0"), lock: locks[name], "main.js": ENTRY}
    command = "mkdir dist && node main.js >dist/printed"
    return make_app(folder / "app", files, entry="main.js", build=command, static="dist", versions=["is-odd"], **keys)


@pytest.mark.parametrize("name", MANAGERS)
def test_an_app_builds_with_the_versions_in_its_lock_file(tmp_path, builder, locks, name):
    app = locked_app(name, tmp_path, locks)
    make_package(tmp_path / "lib")
    packed = pack(tmp_path / "subject", builder, {"init.js": "import 'tiny-lib';"}, packages={"tiny-lib": "../lib"})
    built = build(app, builder, packed)
    assert built.folder, built.record.log
    assert (built.folder / "dist/printed").read_text().split() == ["2.0.0", MARKER]
    assert resolve_app(app, builder).versions == {"is-odd": "2.0.0"}


@pytest.mark.parametrize("name", ["pnpm", "yarn", "yarn-pnp", "bun"])
def test_packages_are_replaced_by_the_apps_own_manager(tmp_path, local, locks, name):
    built = build(locked_app(name, tmp_path, locks, packages={"is-odd": "3.0.1"}), local)
    assert built.folder, built.record.log
    assert (built.folder / "dist/printed").read_text().split()[0] == "3.0.1"


def test_a_lock_file_that_does_not_fit_stops_the_build(tmp_path, local, locks):
    app = locked_app("pnpm", tmp_path, locks)
    (app.folder / "package.json").write_text(json.dumps(manifest("pnpm", "3.0.1")))
    record = build(app, local).record
    assert (record.failure, "--frozen-lockfile" in record.log) == ("environment", True)


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ({}, "@"),
        ({"package-lock.json": "{}", "yarn.lock": ""}, "@"),
        ({"package-lock.json": "{}", "yarn.lock": "", "package.json": {"packageManager": "yarn@1.2.3"}}, "yarn@1.2.3"),
        ({"package.json": {"packageManager": "yarn@3.2.1+sha512.ab"}}, "@yarnpkg/cli-dist@3.2.1"),
        ({"yarn.lock": "\ufeff__metadata:\r\n  version: 6\r\n"}, "@yarnpkg/cli-dist@3.8.7"),
        ({"yarn.lock": "__metadata:\n  version: 8\n"}, "@yarnpkg/cli-dist@4.13.0"),
        ({"yarn.lock": "__metadata:\n  version: 9\n"}, "@yarnpkg/cli-dist@4.14.1"),
        ({"yarn.lock": "__metadata:\n  version: 10\n"}, "@yarnpkg/cli-dist@4.19.0"),
        ({"pnpm-lock.yaml": "lockfileVersion: '6.0'"}, "pnpm@8.15.9"),
        ({"pnpm-lock.yaml": "lockfileVersion: '9.0'"}, "pnpm@10.34.10"),
        ({"bun.lockb": "", "package.json": {"packageManager": 7, "devEngines": []}}, "bun@1.5.0"),
    ],
)
def test_the_choice_of_a_manager(tmp_path, files, chosen):
    manager = manager_of(list_files(write(tmp_path, files)))
    assert f"{manager.package}@{manager.version}" == chosen


@pytest.mark.slow
@pytest.mark.parametrize("release", ["4.5.3", "4.14.0"])
def test_an_app_that_an_older_yarn_locked_installs_without_naming_it(tmp_path, local, release):
    unnamed = manifest("yarn", "2.0.0")
    first = build(
        make_app(tmp_path / "first", {"package.json": unnamed | {"packageManager": f"yarn@{release}"}}), local
    )
    assert first.folder, first.record.log
    files = {"package.json": unnamed, "yarn.lock": (first.folder / "yarn.lock").read_text()}
    built = build(make_app(tmp_path / "app", files), local)
    assert built.folder, built.record.log


@pytest.mark.parametrize(
    "root",
    [
        {"package-lock.json": "{}", "package.json": {"workspaces": ["./apps/*"]}},
        {"yarn.lock": "", "package.json": {"workspaces": {"packages": ["apps/web/"]}}},
        {"pnpm-lock.yaml": "", "pnpm-workspace.yaml": "packages: ['**', '!**/test/**']"},
    ],
)
def test_a_member_of_a_workspace_is_not_installed_without_its_lock_file(tmp_path, root):
    app = write(write(tmp_path, root) / "apps/web", {"package.json": {}})
    with pytest.raises(UsageError, match="there, and begin its paths with apps/web/"):
        require_own_lock(app, list_files(app))


@pytest.mark.parametrize(
    ("files", "is_refused"),
    [
        ({}, True),
        ({"apps/web/bun.lock": ""}, False),
        ({"package.json": {}}, False),
        ({"package.json": {"workspaces": ["*"]}}, False),
        ({"pnpm-workspace.yaml": "packages: [apps/*, '!apps/web']"}, False),
    ],
)
def test_only_a_member_with_no_lock_file_of_its_own_is_refused(tmp_path, local, files, is_refused):
    app = make_app(tmp_path / "apps/web", {"package.json": {}})
    write(tmp_path, {"package-lock.json": "{}", "package.json": {"workspaces": ["apps/*"]}} | files)
    with pytest.raises(UsageError, match="has its package-lock") if is_refused else nullcontext():
        assert resolve_app(app, local).hash


def test_a_package_that_needs_its_workspace_asks_for_a_tarball(tmp_path, local):
    make_package(tmp_path / "lib", dependencies={"sibling": "workspace:*"})
    with pytest.raises(UsageError, match="pnpm pack"):
        pack(tmp_path / "subject", local, packages={"tiny-lib": "../lib"})


def test_a_program_that_the_container_lacks_gets_advice(tmp_path, container):
    assert "--image" in build(make_app(tmp_path / "app", install="no-such-tool"), container).record.log
