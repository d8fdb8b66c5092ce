"""Resolves an app, and builds it with or without a subject."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from compatctl.builders.addition import Addition
from compatctl.builders.app_install import install_app
from compatctl.builders.app_output import take_output
from compatctl.builders.builder import Builder, BuilderError, OnLog, builder_identity
from compatctl.builders.cache import cache_key, cached, explaining_disk_errors, scratch_folder
from compatctl.builders.dependencies import BuildFailedError
from compatctl.builders.files import list_files, read_json_object, remove_tree
from compatctl.builders.hashing import hash_files
from compatctl.builders.logs import describe_failure, machine_trouble, scrub
from compatctl.builders.managers import FOLDER, locked_versions, require_own_lock
from compatctl.builders.registry import resolve_version
from compatctl.builders.snapshot import PackedSubject
from compatctl.builders.staging import app_files, stage_app
from compatctl.builders.versions import is_exact
from compatctl.definitions.catalog import AppSource
from compatctl.errors import UsageError
from compatctl.records.provenance import AppInfo, BuildRecord
from compatctl.values import hash_value


@dataclass(frozen=True)
class Build:
    record: BuildRecord
    folder: Path | None
    """Holds `static` or `output` at their own relative paths. None after a failure. It belongs to the cache."""
    cached: bool


@dataclass(frozen=True)
class Neighbour:
    packed: PackedSubject
    loads_first: bool


def resolve_app(app: AppSource, builder: Builder) -> AppInfo:
    layers = [layer.definition for layer in app.layers.values()]
    wanted = {name: spec for layer in layers for name, spec in layer.packages.items()} | app.definition.packages
    resolved = {name: resolve_version(name, spec, builder) for name, spec in sorted(wanted.items())}
    shown = [*app.definition.versions, *(name for layer in layers for name in layer.versions), *resolved]
    with explaining_disk_errors():
        files = app_files(app)
        if app.definition.install is None:
            require_own_lock(app.folder, files)
        known = _locked_versions(files) | resolved
        versions = {name: known[name] for name in shown if name in known}
        return AppInfo(hash=_app_hash(app, files, resolved), versions=versions, resolved=resolved)


def build_key(
    app: AppSource, info: AppInfo, packed: PackedSubject | None, builder: Builder, beside: Neighbour | None = None
) -> str:
    with explaining_disk_errors():
        added = [addition.inputs() for addition in _additions(app, packed, beside, builder)]
    return cache_key(info.hash, *added or [None], builder_identity(builder))


def _additions(
    app: AppSource, packed: PackedSubject | None, beside: Neighbour | None, builder: Builder
) -> list[Addition]:
    """The one that loads last comes first, since each puts its line above the others."""
    additions = [Addition(app, packed, builder)] if packed else []
    if beside:
        additions.insert(int(beside.loads_first), Addition(app, beside.packed, builder, is_neighbour=True))
    return additions


def build_app(
    app: AppSource,
    info: AppInfo,
    packed: PackedSubject | None,
    builder: Builder,
    on_log: OnLog,
    beside: Neighbour | None = None,
) -> Build:
    """A failure is returned in the record, and is not cached."""
    key = build_key(app, info, packed, builder, beside)
    record = BuildRecord(app=app.id, with_subject=packed is not None, key=key, builder=builder.info)
    was_cached = True

    def fill(into: Path) -> None:
        nonlocal was_cached
        was_cached = False
        additions = _additions(app, packed, beside, builder)
        try:
            _build(app, info, additions, into / "app", builder, on_log)
        except BuildFailedError:
            on_log("The build failed. Trying once more in a fresh folder.")
            remove_tree(into / "app")
            _build(app, info, additions, into / "app", builder, on_log)

    try:
        return Build(record, cached("build", key, fill, builder.stopped) / "app", was_cached)
    except UsageError as error:
        return _failed(record, error)


def build_scripts(
    app: AppSource, packed: PackedSubject | None, builder: Builder, on_log: OnLog, beside: Neighbour | None
) -> Build:
    """For an app that is checked as it is: only the libraries are built, as scripts for its pages."""
    additions = _additions(app, packed, beside, builder)
    key = cache_key([each.inputs() for each in additions], builder_identity(builder))
    record = BuildRecord(app=app.id, with_subject=packed is not None, key=key, builder=builder.info)

    def fill(into: Path) -> None:
        for addition in additions:
            addition.complete(into, on_log)

    try:
        return Build(record, cached("script", key, fill, builder.stopped), True)
    except UsageError as error:
        return _failed(record, error)


def _failed(record: BuildRecord, error: UsageError) -> Build:
    failure = "build" if isinstance(error, BuildFailedError) else "environment"
    return Build(record.model_copy(update={"failure": failure, "log": scrub(str(error))}), None, False)


def _build(
    app: AppSource, info: AppInfo, additions: list[Addition], into: Path, builder: Builder, on_log: OnLog
) -> None:
    definition = app.definition
    with scratch_folder() as scratch, builder.workspace() as workspace:
        staged = scratch / "app"
        stage_app(app, staged)
        if _app_hash(app, list_files(staged), info.resolved) != info.hash:
            raise BuilderError(f"The source of {app.id} has changed since the run was planned. Plan it again.")
        workspace.put(staged, ".")
        manager = install_app(definition, info.resolved, staged, workspace, builder, on_log)
        for addition in additions:
            addition.add(workspace, staged, on_log)
        if definition.build and not definition.is_dev_server:
            finished = workspace.run(
                ["sh", "-c", manager.script(f'PATH="$PWD/node_modules/.bin:$PATH"; {definition.build}')],
                env=definition.env,
                timeout_s=definition.build_timeout_s,
                on_log=on_log,
            )
            if not finished.ok:
                error = BuilderError if machine_trouble(finished) else BuildFailedError
                raise error(describe_failure(f"The build (`{definition.build}`)", finished, workspace.root))
        if manager.package:
            workspace.run(["rm", "-rf", FOLDER])
        take_output(definition, workspace, into, builder)
    for addition in additions:
        addition.complete(into, on_log)


def _app_hash(app: AppSource, files: Mapping[str, Path], resolved: Mapping[str, str]) -> str:
    definition = app.definition.model_dump(mode="json", exclude={"packages", "files"}, exclude_defaults=True)
    return hash_value([hash_files(files), definition, resolved])


def _locked_versions(files: Mapping[str, Path]) -> dict[str, str]:
    """From the lock file, else the exact versions in package.json."""
    manifest = read_json_object(files["package.json"]) if "package.json" in files else {}
    declared = {**(manifest.get("devDependencies") or {}), **(manifest.get("dependencies") or {})}
    exact = {name: spec for name, spec in declared.items() if is_exact(str(spec))}
    return exact | locked_versions(files, declared)
