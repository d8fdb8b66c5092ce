"""Copies a subject's entry, with what it imports by relative path, into a snapshot."""

import os
import posixpath
from pathlib import Path
from typing import Any

from compatctl.builders.builder import Builder, BuilderError, Finished
from compatctl.builders.cache import scratch_folder
from compatctl.builders.esbuild import BUNDLE_FLAGS, esbuild_program
from compatctl.builders.files import copy_files, list_files, read_json_object
from compatctl.builders.logs import describe_failure, machine_trouble
from compatctl.builders.node import host_platform
from compatctl.builders.processes import Processes

BUNDLE_TIMEOUT_S = 120
_KEEP_SIDE_EFFECTS = ("--tree-shaking=false", "--ignore-annotations")


def pack_entry(entry: Path, into: Path, builder: Builder) -> str:
    """Returns the entry's path inside `into`.

    Plain modules are copied, because a bundle would hoist every package's import above a relative module that
    was written to run first. Anything else, such as TypeScript, is bundled. An entry that does not compile is
    copied alone, so that it breaks each app's build as it would its users'.
    """
    entry = entry.resolve()
    with scratch_folder() as scratch:
        if not _bundle(entry, scratch, builder).ok:
            copy_files({entry.name: entry}, into)
            return entry.name
        inputs = read_json_object(scratch / "meta.json")["inputs"]
        if all(_is_plain_module(name, facts) for name, facts in inputs.items()):
            paths = [Path(os.path.normpath(entry.parent / name)) for name in inputs]
            top = Path(os.path.commonpath([path.parent for path in paths]))
            copy_files({path.relative_to(top).as_posix(): path for path in paths}, into)
            return entry.relative_to(top).as_posix()
        copy_files(list_files(scratch / "out"), into)
    if (into / "bundle.css").is_file():
        with (into / "bundle.js").open("a") as bundle:
            bundle.write('import "./bundle.css";\n')
    return "bundle.js"


def _bundle(entry: Path, scratch: Path, builder: Builder) -> Finished:
    # This runs on the host whatever the builder: it reads the user's own files and executes none of them.
    command = [
        str(esbuild_program(host_platform(), builder)),
        f"./{entry.name}",
        *BUNDLE_FLAGS,
        *_KEEP_SIDE_EFFECTS,
        "--packages=external",
        "--format=esm",
        f"--outfile={scratch / 'out' / 'bundle.js'}",
        f"--metafile={scratch / 'meta.json'}",
    ]
    finished = Processes().run(command, entry.parent, {}, BUNDLE_TIMEOUT_S)
    if finished.code not in (0, 1) or machine_trouble(finished):
        advice = "Check that programs may run from the cache, or set COMPATCTL_CACHE to another folder."
        raise BuilderError(describe_failure(f"Bundling {entry}", finished, None, advice))
    return finished


def _is_plain_module(name: str, facts: dict[str, Any]) -> bool:
    """Whether every bundler reads the file, and finds its relative imports, as esbuild did."""
    return (
        name.endswith((".js", ".mjs", ".json"))
        and posixpath.basename(name) != "package.json"
        and facts.get("format") != "cjs"
        and all(
            item.get("external")
            or item["path"] == posixpath.normpath(posixpath.join(posixpath.dirname(name), item.get("original", "")))
            for item in facts["imports"]
        )
    )
