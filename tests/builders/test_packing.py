import dataclasses
import json
import shutil
import subprocess
import tarfile

import pytest

from compatctl.builders.installed import install_subject
from compatctl.builders.registry import fetch_package, published_versions
from compatctl.builders.snapshot import snapshot_hash
from compatctl.builders.subject import pack_subject
from compatctl.errors import UsageError
from tests.builders.support import MARKER, all_bytes, build, make_app, make_package, make_subject, pack, write


def tarball_of(folder, path):
    with tarfile.open(path, "w:gz") as tar:
        tar.add(folder, "package")
    return path


def test_a_snapshot_is_self_contained_and_the_same_from_any_folder(tmp_path, local, monkeypatch):
    def pack_in(root):
        make_package(root / "lib", dependencies={"ms": "2.1.3"}, compatctl={"standIn": True})
        files = {
            "init.js": 'import "../shared.js"; import "tiny-lib";',
            "../shared.js": "",
            "p.js": "1",
            "r.json": "{}",
        }
        collector = {"path": "/c", "replies": {"/c/flags": "r.json"}}
        return pack(root / "subject", local, files, packages={"tiny-lib": "../lib"}, probe="p.js", collector=collector)

    first = pack_in(tmp_path / "one")
    monkeypatch.setenv("COMPATCTL_CACHE", str(tmp_path / "another-cache"))
    second = pack_in(tmp_path / "two")
    assert first.info == second.info
    assert (first.info.version, first.info.stand_in) == ("1.2.3", True)
    for text in (all_bytes(first.folder).decode(), first.definition.model_dump_json()):
        assert str(tmp_path) not in text
        assert "://" not in text

    moved = dataclasses.replace(first, folder=first.folder.rename(tmp_path / "moved"))
    shutil.rmtree(tmp_path / "one")
    assert (moved.folder / moved.definition.probe).read_text() == "1"
    assert (moved.folder / moved.definition.collector.replies["/c/flags"]).read_text() == "{}"
    assert MARKER.encode() in all_bytes(build(make_app(tmp_path / "app"), local, moved).folder)
    assert snapshot_hash(moved.folder) == first.info.hash
    (moved.folder / moved.definition.probe).write_text("2")
    assert snapshot_hash(moved.folder) != first.info.hash


def test_a_folder_is_packed_as_npm_would_publish_it_with_its_commit(tmp_path, local):
    lib = write(make_package(tmp_path / "lib", files=["index.js"], scripts={"prepare": "exit 1"}), {"private.txt": ""})
    git = ["git", "-C", lib, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"]):
        subprocess.run([*git, *arguments], check=True)
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    packed = pack(tmp_path / "subject", local, packages={"tiny-lib": "../lib"})
    with tarfile.open(packed.folder / packed.definition.packages["tiny-lib"]) as tar:
        assert tar.getnames() == ["package/index.js", "package/package.json"]
    assert (packed.info.packages[0].commit, packed.info.packages[0].dirty) == (commit, False)
    assert not packed.info.stand_in
    (lib / "private.txt").write_text("changed")
    assert pack(tmp_path / "subject", local, packages={"tiny-lib": "../lib"}).info.packages[0].dirty


def test_a_range_becomes_an_exact_version_and_a_replacement_starts_at_the_current_folder(tmp_path, local):
    source = make_subject(tmp_path / "subject", packages={"ms": "~2.0.0", "tiny-lib": "9.9.9"})
    tarball_of(make_package(tmp_path / "lib"), tmp_path / "my lib.tgz")
    packed = pack_subject(source, {"tiny-lib": "my lib.tgz"}, tmp_path / "packed", local)
    assert packed.definition.packages["ms"] == "2.0.0"
    assert [package.origin for package in packed.info.packages] == ["registry", "tarball"]
    lock = json.loads((packed.folder / "installs/default/package-lock.json").read_text())
    assert packed.info.packages[0].digest == lock["packages"]["node_modules/ms"]["integrity"]
    with pytest.raises(UsageError, match="Did you mean 'tiny-lib'"):
        pack_subject(source, {"tinylib": "1.0.0"}, tmp_path / "packed", local)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("99.99.99", "npm view ms versions"),
        ("no-such-tag", "npm view ms versions"),
        ("--global", "not an npm version"),
        ("github:someone/ms", "not supported"),
        ("absent.tgz", "there is no tarball or folder"),
        ("cut.tgz", "damaged"),
        ("text.tgz", "damaged"),
        ("other.tgz", "holds the package 'tiny-lib', not 'ms'"),
        ("unbuilt.tgz", "lacks dist/main.js"),
        ("./subject", "has no package.json"),
    ],
)
def test_a_bad_package_is_refused_before_anything_is_written(tmp_path, local, spec, message):
    whole = tarball_of(make_package(tmp_path / "other"), tmp_path / "other.tgz").read_bytes()
    tarball_of(make_package(tmp_path / "unbuilt", name="ms"), tmp_path / "unbuilt.tgz")
    (tmp_path / "cut.tgz").write_bytes(whole[:-6])
    (tmp_path / "text.tgz").write_text("<html>")
    source = make_subject(tmp_path / "subject", packages={"ms": "2.1.3"}, required_files={"ms": ["dist/main.js"]})
    with pytest.raises(UsageError, match=message):
        pack_subject(source, {"ms": spec}, tmp_path / "packed", local)
    assert not (tmp_path / "packed").exists()


def test_a_folder_with_other_files_is_not_overwritten(tmp_path, local):
    write(tmp_path / "subject-packed", {"mine.txt": "keep"})
    with pytest.raises(UsageError, match="not empty"):
        pack(tmp_path / "subject", local)
    assert (tmp_path / "subject-packed/mine.txt").read_text() == "keep"


def test_a_subject_that_cannot_be_installed_says_why(tmp_path, local):
    make_package(tmp_path / "a", dependencies={"ms": "99.99.99"})
    with pytest.raises(UsageError, match=r"(?s)cannot be installed.*ms@99\.99\.99"):
        pack(tmp_path / "subject", local, packages={"tiny-lib": "../a"})
    make_package(tmp_path / "b", scripts={"postinstall": "echo script-broke; exit 1"})
    with pytest.raises(UsageError, match=r"(?s)cannot be installed.*script-broke"):
        install_subject(pack(tmp_path / "subject", local, packages={"tiny-lib": "../b"}), local)


@pytest.mark.parametrize(
    ("code", "error", "replaced", "added"),
    [
        ("new Response(); WebSocket.name; navigator.userAgent;", None, (), ()),
        (
            "const real = fetch; globalThis.fetch = (...a) => real(...a); globalThis.Lib = 1;",
            None,
            ("fetch",),
            ("Lib",),
        ),
        ("globalThis.Headers = class extends Headers {}; delete globalThis.atob;", None, ("Headers", "atob"), ()),
        ("window.addEventListener('load', () => {});", "window is not defined", (), ()),
        ("import './extensionless'; import './common.cjs';", None, (), ("fromCommon", "fromPart")),
        ("import './extensionless'; document.title;", "document is not defined", (), ("fromPart",)),
        ("setInterval(() => {}, 1000);", None, (), ()),
        ("process.exit(0);", "Importing the subject in Node failed", (), ()),
    ],
)
def test_the_server_import_reports_what_happened(tmp_path, local, code, error, replaced, added):
    parts = {"extensionless.js": "globalThis.fromPart = 1;", "common.cjs": "globalThis.fromCommon = require('os');"}
    write(make_package(tmp_path / "lib", code), parts)
    installed = install_subject(pack(tmp_path / "subject", local, packages={"tiny-lib": "../lib"}), local)
    result = installed.server_import
    assert (result.replaced, result.added) == (replaced, added)
    assert error in result.error if error else result.error is None
    assert (installed.node_modules / "tiny-lib/index.js").read_text() == code


def test_a_package_without_a_root_is_imported_only_as_the_subject_says(tmp_path, local):
    make_package(tmp_path / "lib", exports={"./auto": "./index.js"})
    keys = {"packages": {"tiny-lib": "../lib"}}
    by_default = install_subject(pack(tmp_path / "a", local, **keys), local).server_import
    assert (by_default.error, by_default.added) == (None, ())
    named = install_subject(pack(tmp_path / "b", local, **keys, ssr={"imports": ["tiny-lib/auto"]}), local)
    assert named.server_import.added == ("seen",)


def test_the_registry_gives_versions_in_order_and_unpacked_packages(local):
    versions = published_versions("ms", local)
    assert versions.index("0.7.3") < versions.index("2.0.0") < versions.index("2.1.3")
    assert json.loads((fetch_package("ms@2.1.3", local) / "package.json").read_text())["version"] == "2.1.3"
