"""Asks TypeScript, publint and attw about the subject's packages."""

from pathlib import Path

from pydantic import TypeAdapter

from compatctl.builders.builder import Builder, BuilderError, builder_identity, ignore_log
from compatctl.builders.cache import cache_key, cached, explaining_disk_errors, scratch_folder
from compatctl.builders.dependencies import install_subject_packages
from compatctl.builders.files import copy_files, list_files
from compatctl.builders.hashing import hash_files
from compatctl.builders.logs import describe_failure
from compatctl.builders.snapshot import PackedSubject, install_files
from compatctl.records.provenance import PackageCheck

TOOLS = Path(__file__).parent / "package_tools"
_RESULT = "checks.json"


def check_packages(packed: PackedSubject, builder: Builder) -> tuple[PackageCheck, ...]:
    def fill(into: Path) -> None:
        with scratch_folder() as scratch, builder.workspace() as workspace:
            for folder, files in folders.items():
                copy_files(files, scratch / folder)
                workspace.put(scratch / folder, folder)
                install_subject_packages(workspace, folder, files, builder, ignore_log)
            finished = workspace.run(["node", "../tools/check.js", _RESULT, *names], cwd="subject")
            if not finished.ok:
                raise BuilderError(describe_failure("Checking the subject's packages", finished, workspace.root))
            workspace.take(f"subject/{_RESULT}", into / _RESULT)

    if not (names := list(packed.definition.packages)):
        return ()
    with explaining_disk_errors():
        folders = {"subject": install_files(packed, None), "tools": list_files(TOOLS)}
        key = cache_key([*map(hash_files, folders.values()), names], builder_identity(builder))
    entry = cached("package-checks", key, fill, builder.stopped)
    return TypeAdapter(tuple[PackageCheck, ...]).validate_json((entry / _RESULT).read_bytes())
