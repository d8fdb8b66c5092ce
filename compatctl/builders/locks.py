"""The lock file of a subject's packages."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from compatctl.builders.builder import Builder, BuilderError
from compatctl.builders.cache import cache_key, cached, scratch_folder
from compatctl.builders.files import copy_files, read_json_object, write_json
from compatctl.builders.hashing import hash_files
from compatctl.builders.logs import describe_failure

LOCK_FILE = "package-lock.json"
INSTALL_ADVICE = "Correct the subject's `packages` or `overrides`, or give another version with --package."
# These hold addresses, or differ between registries and npm releases, and no install needs them.
_DESCRIPTIVE_KEYS = ("funding", "license", "deprecated", "engines")
_REGISTRY_TARBALL = re.compile(r"https?://.*/-/.*\.tgz")


def make_lock(files: Mapping[str, Path], builder: Builder) -> Path:
    """`files` are a package.json and the tarballs that it names."""

    def fill(into: Path) -> None:
        with scratch_folder() as scratch, builder.workspace() as workspace:
            copy_files(files, scratch / "source")
            workspace.put(scratch / "source", ".")
            flags = ["--package-lock-only", "--package-lock", "--lockfile-version=3", "--ignore-scripts"]
            finished = workspace.run(["npm", "install", *flags, "--omit-lockfile-registry-resolved"])
            if not finished.ok:
                what = "The subject cannot be installed: resolving its dependencies"
                raise BuilderError(describe_failure(what, finished, workspace.root, INSTALL_ADVICE))
            workspace.take(LOCK_FILE, scratch / LOCK_FILE)
            write_json(into / LOCK_FILE, without_addresses(read_json_object(scratch / LOCK_FILE)))

    return cached("lock", cache_key(hash_files(files)), fill, builder.stopped) / LOCK_FILE


def without_addresses(lock: dict[str, Any]) -> dict[str, Any]:
    def keeps(key: str, value: object) -> bool:
        return key not in _DESCRIPTIVE_KEYS and not (key == "resolved" and _REGISTRY_TARBALL.fullmatch(str(value)))

    packages = {
        place: {key: value for key, value in facts.items() if keeps(key, value)}
        for place, facts in lock["packages"].items()
    }
    return {**lock, "packages": packages}


def peers_only(lock: dict[str, Any]) -> list[str]:
    """The packages that the subject wants only as peers. It must share these with an app that has them."""
    needs: dict[str, set[str]] = {}
    peers: set[str] = set()
    for place, facts in lock.get("packages", {}).items():
        name = place.rpartition("node_modules/")[2]
        needs.setdefault(name, set()).update(facts.get("dependencies", ()), facts.get("optionalDependencies", ()))
        peers.update(facts.get("peerDependencies", ()))
    owned: set[str] = set()
    waiting = [""]
    while waiting:
        fresh = needs.get(waiting.pop(), set()) - owned
        owned |= fresh
        waiting += fresh
    return sorted((peers & needs.keys()) - owned)
