"""Copies a subject's entry, with what it imports by relative path, into a snapshot."""

import base64
import json
import os
import posixpath
import re
from pathlib import Path
from typing import Any

from compatctl.builders.builder import Builder, BuilderError, Finished
from compatctl.builders.cache import scratch_folder
from compatctl.builders.esbuild import BUNDLE_FLAGS, esbuild_program
from compatctl.builders.files import copy_files, list_files, read_json_object
from compatctl.builders.logs import describe_failure, machine_trouble
from compatctl.builders.node import host_platform
from compatctl.builders.processes import Processes
from compatctl.builders.snippet import pack_snippet
from compatctl.definitions.sources import SNIPPET_SUFFIXES
from compatctl.errors import UsageError
from compatctl.records.provenance import PackageInfo

BUNDLE_TIMEOUT_S = 120
_PACKAGE_FOLDER = re.compile(r".*node_modules/(@[^/]+/)?[^/]+")
_KEEP_SIDE_EFFECTS = ("--tree-shaking=false", "--ignore-annotations")


def pack_entry(entry: Path, into: Path, builder: Builder) -> str:
    """Returns the entry's path inside `into`.

    Plain modules are copied, because a bundle would hoist every package's import above a relative module that
    was written to run first. Anything else, such as TypeScript, is bundled. An entry that does not compile is
    copied alone, so that it breaks each app's build as it would its users'.
    """
    entry = entry.resolve()
    with scratch_folder() as scratch:
        if not _bundle(entry, scratch, builder, "--packages=external").ok:
            copy_files({entry.name: entry}, into)
            return entry.name
        inputs = read_json_object(scratch / "meta.json")["inputs"]
        if all(_is_plain_module(name, facts) for name, facts in inputs.items()):
            paths = [Path(os.path.normpath(entry.parent / name)) for name in inputs]
            top = Path(os.path.commonpath([path.parent for path in paths]))
            copy_files({path.relative_to(top).as_posix(): path for path in paths}, into)
            return entry.relative_to(top).as_posix()
        copy_files(list_files(scratch / "out"), into)
    return _with_its_styles(into)


def pack_with_packages(entry: Path, into: Path, builder: Builder) -> tuple[str, list[PackageInfo]]:
    """Also gives the packages that it imports, which are taken from the node_modules around it."""
    if entry.suffix.lower() in SNIPPET_SUFFIXES:
        return pack_snippet(entry, into), []
    entry = entry.resolve()
    with scratch_folder() as scratch:
        flags = ("--sourcemap=external", "--sources-content=false")
        if not (finished := _bundle(entry, scratch, builder, *flags)).ok:
            advice = "Correct the entry, or run `npm install` for what it imports."
            raise UsageError(describe_failure(f"Bundling {entry.name}", finished, None, advice))
        inputs, out = read_json_object(scratch / "meta.json")["inputs"], scratch / "out"
        imported = (
            item["path"] for name, facts in inputs.items() if "node_modules/" not in name for item in facts["imports"]
        )
        folders = dict.fromkeys(match[0] for path in imported if (match := _PACKAGE_FOLDER.match(path)))
        if not folders:
            return pack_entry(entry, into, builder), []
        # Its paths start at the scratch folder, which is another each time.
        source_map = read_json_object(out / "bundle.js.map")
        source_map["sources"] = [os.path.relpath(out / each, entry.parent) for each in source_map["sources"]]
        encoded = base64.b64encode(json.dumps(source_map).encode()).decode()
        copy_files(list_files(out, lambda path: path.suffix == ".map"), into)
    name = _with_its_styles(into)
    with (into / name).open("a") as bundle:
        bundle.write(f"//# sourceMappingURL=data:application/json;base64,{encoded}\n")
    manifests = (read_json_object(entry.parent / folder / "package.json") for folder in folders)
    return name, [
        PackageInfo(name=each["name"], version=each["version"], origin="folder", digest="") for each in manifests
    ]


def _with_its_styles(folder: Path) -> str:
    if (folder / "bundle.css").is_file():
        with (folder / "bundle.js").open("a") as bundle:
            bundle.write('import "./bundle.css";\n')
    return "bundle.js"


def _bundle(entry: Path, scratch: Path, builder: Builder, *flags: str) -> Finished:
    # This runs on the host whatever the builder: it reads the user's own files and executes none of them.
    command = [
        str(esbuild_program(host_platform(), builder)),
        f"./{entry.name}",
        *BUNDLE_FLAGS,
        *_KEEP_SIDE_EFFECTS,
        *flags,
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
