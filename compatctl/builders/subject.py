"""Packs a subject into a snapshot, and installs one."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import JsonValue

from compatctl.builders.builder import Builder
from compatctl.builders.cache import cache_key, cached, scratch_folder
from compatctl.builders.entries import pack_entry, pack_with_packages
from compatctl.builders.esbuild import SCRIPTS
from compatctl.builders.files import copy_files, list_files, remove_tree, write_json
from compatctl.builders.hashing import hash_file
from compatctl.builders.locks import LOCK_FILE, make_lock
from compatctl.builders.packages import Package, looks_like_path, resolve_package
from compatctl.builders.snapshot import (
    DEFAULT_VARIANT,
    MARKER,
    SNAPSHOT_FORMAT,
    PackedSubject,
    app_variant,
    snapshot_hash,
    variant_files,
)
from compatctl.definitions.catalog import SubjectSource
from compatctl.definitions.subject import IN_A_PACKAGE, AppInstall, Subject
from compatctl.errors import UsageError, require_known
from compatctl.plan.spec import EMPTY_SUBJECT
from compatctl.records.provenance import PackageInfo, SubjectInfo

_MANIFEST: dict[str, object] = {"name": "compat-subject", "private": True, "type": "module", "sideEffects": True}


def pack_subject(source: SubjectSource, replacements: Mapping[str, str], into: Path, builder: Builder) -> PackedSubject:
    """`into` must be new, empty or an earlier snapshot. It is written only once everything has been checked."""
    subject = source.definition
    names = {*subject.packages, *(name for own in subject.apps.values() for name in own.packages or ())}
    for name in replacements:
        require_known(name, names, "package", "--package")
    _refuse_paths(subject.overrides, subject.name)
    with scratch_folder() as draft:
        if into.exists() and any(into.iterdir()) and not (into / MARKER).is_file():
            raise UsageError(f"{into} is not empty, and the packed subject must go there. Choose another folder.")
        packer = _Packer(source, replacements, draft, builder)
        definition = packer.pack()
        remove_tree(into)
        copy_files({MARKER: draft / MARKER} | list_files(draft), into)
    packages = list(packer.packages.values())
    is_stand_in = any(package.stand_in for package in packages)
    infos = (*dict.fromkeys(package.info for package in packages), *packer.bundled)
    info = SubjectInfo(
        name=subject.name,
        version=infos[0].version if infos else None,
        hash=snapshot_hash(into),
        stand_in=is_stand_in,
        caveat=subject.stand_in_caveat if is_stand_in else "",
        packages=infos,
    )
    return PackedSubject(definition, info, into)


class _Packer:
    def __init__(self, source: SubjectSource, replacements: Mapping[str, str], into: Path, builder: Builder) -> None:
        self.packages: dict[tuple[str, str, Path], Package] = {}
        self.bundled: list[PackageInfo] = []
        self._source = source
        self._replacements = replacements
        self._into = into
        self._builder = builder

    def pack(self) -> Subject:
        subject = self._source.definition
        write_json(self._into / MARKER, {"format": SNAPSHOT_FORMAT})
        changes: dict[str, object] = {
            "packages": self._install(DEFAULT_VARIANT, "packages", subject.packages),
            "entry": self._entry(DEFAULT_VARIANT, "entry", subject.entry),
            "apps": {app: self._app(app_variant(app), own) for app, own in subject.apps.items()},
        }
        if subject.probe:
            changes["probe"] = self._copy("probe", subject.probe, "probe.js")
        changes["public"] = {
            path: file
            if file.startswith(IN_A_PACKAGE)
            else self._copy("public", file, f"public/{nth}{Path(file).suffix}")
            for nth, (path, file) in enumerate(sorted(subject.public.items()))
        }
        if subject.model and subject.model.host:
            changes["model"] = subject.model.model_copy(
                update={"host": self._entry("host", "model", subject.model.host)}
            )
        if subject.collector:
            replies = {
                path: self._copy("collector", file, f"replies/{index}.json")
                for index, (path, file) in enumerate(sorted(subject.collector.replies.items()))
            }
            changes["collector"] = subject.collector.model_copy(update={"replies": replies})
        return subject.model_copy(update=changes)

    def _app(self, variant: str, own: AppInstall) -> AppInstall:
        return AppInstall(
            packages=None if own.packages is None else self._install(variant, "apps", own.packages),
            entry=None if own.entry is None else self._entry(variant, "apps", own.entry),
        )

    def _copy(self, key: str, relative: str, name: str) -> str:
        copy_files({name: self._source.path(key, relative)}, self._into)
        return name

    def _entry(self, variant: str, key: str, relative: str) -> str:
        folder = f"entries/{variant}"
        given = self._source.path(key, relative), self._into / folder, self._builder
        name, self.bundled = pack_with_packages(*given) if self._source.is_bare else (pack_entry(*given), [])
        return f"{folder}/{name}"

    def _install(self, variant: str, key: str, specs: Mapping[str, str]) -> dict[str, str]:
        pinned = {name: self._pin(name, spec, key) for name, spec in specs.items()}
        folder = self._into / "installs" / variant
        manifest = _MANIFEST | {
            "dependencies": {name: f"file:{spec}" if "/" in spec else spec for name, spec in pinned.items()},
            "overrides": self._source.definition.overrides,
        }
        write_json(folder / "package.json", manifest)
        if pinned:
            copy_files({LOCK_FILE: make_lock(variant_files(self._into, variant), self._builder)}, folder)
        return pinned

    def _pin(self, name: str, spec: str, key: str) -> str:
        """An exact version, or the path of a tarball in the snapshot."""
        replaced = name in self._replacements
        wanted = (name, self._replacements[name], Path()) if replaced else (name, spec, self._source.folders[key])
        if wanted not in self.packages:
            required = self._source.definition.required_files.get(name, ())
            self.packages[wanted] = resolve_package(*wanted, required, self._builder)
        package = self.packages[wanted]
        if package.tarball is None:
            return package.info.version
        file = f"packages/{name.lstrip('@').replace('/', '-')}-{package.info.digest[:12]}{package.tarball.suffix}"
        copy_files({file: package.tarball}, self._into)
        return file


def _refuse_paths(overrides: JsonValue, subject: str) -> None:
    if isinstance(overrides, dict):
        for value in overrides.values():
            _refuse_paths(value, subject)
    elif isinstance(overrides, str) and looks_like_path(overrides):
        raise UsageError(
            f"Subject {subject}: `overrides` cannot name the path {overrides!r}. "
            'List that package under `packages`, and write "$NAME" in `overrides`.'
        )


def empty_subject(builder: Builder) -> PackedSubject:
    """An entry with nothing in it, which is added to an app as any other is."""
    entry = f"entries/{DEFAULT_VARIANT}/empty.js"

    def fill(into: Path) -> None:
        write_json(into / MARKER, {"format": SNAPSHOT_FORMAT})
        write_json(into / "installs" / DEFAULT_VARIANT / "package.json", _MANIFEST | {"dependencies": {}})
        copy_files({entry: SCRIPTS / "empty.js"}, into)

    folder = cached("subject", cache_key(EMPTY_SUBJECT, hash_file(SCRIPTS / "empty.js")), fill, builder.stopped)
    return PackedSubject(
        Subject(name=EMPTY_SUBJECT, entry=entry),
        SubjectInfo(name=EMPTY_SUBJECT, version=None, hash=EMPTY_SUBJECT),
        folder,
    )
