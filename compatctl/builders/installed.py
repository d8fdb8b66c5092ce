"""A subject installed by itself: the files for its CDN addresses, and what importing it in Node does."""

import json
from dataclasses import dataclass
from pathlib import Path

from compatctl.builders.archives import link_leading_out
from compatctl.builders.builder import Builder, BuilderError, Workspace, builder_identity, ignore_log
from compatctl.builders.cache import cache_key, cached, explaining_disk_errors, scratch_folder
from compatctl.builders.dependencies import install_subject_packages
from compatctl.builders.esbuild import BUNDLE_FLAGS, SCRIPTS, put_esbuild
from compatctl.builders.files import copy_files, list_files, read_json_object
from compatctl.builders.hashing import hash_files
from compatctl.builders.logs import describe_failure, machine_trouble, scrub
from compatctl.builders.snapshot import PackedSubject, install_files
from compatctl.records.provenance import ServerImportResult

IMPORT_TIMEOUT_S = 120
_RESULT = "server-import.json"


@dataclass(frozen=True)
class InstalledSubject:
    node_modules: Path
    server_import: ServerImportResult


def install_subject(packed: PackedSubject, builder: Builder) -> InstalledSubject:
    subject = packed.definition

    def fill(into: Path) -> None:
        with scratch_folder() as scratch, builder.workspace() as workspace:
            copy_files(files, scratch / "source")
            workspace.put(scratch / "source", ".")
            install_subject_packages(workspace, ".", files, builder, ignore_log)
            _copy_modules_out(workspace, into / "node_modules")
            imports = subject.ssr.imports
            if imports is None:
                imports = tuple(name for name in subject.packages if _has_root(into / "node_modules" / name))
            result = _import_on_server(workspace, imports, builder) if imports else ServerImportResult()
        (into / _RESULT).write_text(result.model_dump_json())

    with explaining_disk_errors():
        files = install_files(packed, None)
        inputs = [hash_files(files), list(subject.packages), subject.ssr.imports, hash_files(list_files(SCRIPTS))]
    entry = cached("subject", cache_key(inputs, builder_identity(builder)), fill, builder.stopped)
    result = ServerImportResult.model_validate_json((entry / _RESULT).read_bytes())
    return InstalledSubject(entry / "node_modules", result)


def _copy_modules_out(workspace: Workspace, target: Path) -> None:
    finished = workspace.run(["sh", "-c", "mkdir -p node_modules && cp -RP node_modules served"])
    if not finished.ok:
        raise BuilderError(describe_failure("Copying the subject's packages", finished, workspace.root))
    workspace.take("served", target)
    # The harness serves this folder to pages. node-gyp leaves such links, so they are no reason to refuse.
    while link := link_leading_out(target):
        (target / link).unlink()


def _has_root(package: Path) -> bool:
    manifest = read_json_object(package / "package.json")
    exports = manifest.get("exports")
    if isinstance(exports, dict) and any(key.startswith(".") for key in exports):
        return bool(exports.get("."))
    return bool(exports or manifest.get("main") or manifest.get("module")) or (package / "index.js").is_file()


def _import_on_server(workspace: Workspace, imports: tuple[str, ...], builder: Builder) -> ServerImportResult:
    workspace.put(SCRIPTS / "server-import.js", "server-import.js")
    result, needs_bundler = _import(workspace, imports)
    if needs_bundler and _bundle_for_node(workspace, imports, builder):
        result, _ = _import(workspace, ("./server-bundle.mjs",))
    return result


def _import(workspace: Workspace, imports: tuple[str, ...]) -> tuple[ServerImportResult, bool]:
    script = f'rm -f {_RESULT} && node server-import.js {_RESULT} "$@" && test -s {_RESULT}'
    finished = workspace.run(["sh", "-c", script, "sh", *imports], timeout_s=IMPORT_TIMEOUT_S)
    if not finished.ok:
        message = describe_failure("Importing the subject in Node", finished, workspace.root)
        if machine_trouble(finished):
            raise BuilderError(message)
        return ServerImportResult(error=message), False
    with scratch_folder() as scratch:
        workspace.take(_RESULT, scratch / _RESULT)
        seen = read_json_object(scratch / _RESULT)
    error = seen["error"] and scrub(seen["error"], workspace.root)
    return ServerImportResult.model_validate(seen | {"error": error}), seen["needsBundler"]


def _bundle_for_node(workspace: Workspace, imports: tuple[str, ...], builder: Builder) -> bool:
    with scratch_folder() as scratch:
        lines = [f"export * as module{index} from {json.dumps(name)};\n" for index, name in enumerate(imports)]
        (scratch / "entry.js").write_text("".join(lines))
        workspace.put(scratch / "entry.js", "server-entry.js")
    command = [
        put_esbuild(workspace, builder),
        "server-entry.js",
        *BUNDLE_FLAGS,
        "--platform=node",
        "--format=esm",
        "--main-fields=module,main",
        "--loader:.css=empty",
        f"--banner:js={(SCRIPTS / 'require-banner.js').read_text()}",
        "--outfile=server-bundle.mjs",
    ]
    finished = workspace.run(command)
    if not finished.ok and machine_trouble(finished):
        raise BuilderError(describe_failure("Bundling the subject for Node", finished, workspace.root))
    return finished.ok
