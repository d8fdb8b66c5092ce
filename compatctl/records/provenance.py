"""Exactly what was tested, and what built it."""

from typing import Literal

from compatctl.records.base import JournalLine, Stored


class PackageInfo(Stored):
    name: str
    version: str
    origin: Literal["registry", "tarball", "folder"]
    digest: str
    """The sha256 of a packed tarball, or the registry's integrity value."""
    commit: str | None = None
    dirty: bool | None = None
    """Whether a folder's git tree had uncommitted changes. None outside git."""


class SubjectInfo(Stored):
    name: str
    version: str | None
    """That of its first package."""
    hash: str
    """The sha256 over its packed snapshot: entries, probe, tarballs and resolved dependencies."""
    stand_in: bool = False
    caveat: str = ""
    """What must be said beside every figure."""
    packages: tuple[PackageInfo, ...] = ()


class ModelInfo(Stored):
    name: str
    version: str | None
    hash: str


class AppInfo(Stored):
    hash: str
    """The sha256 over the app's source, layers, definition and resolved packages."""
    versions: dict[str, str] = {}
    resolved: dict[str, str] = {}
    """Exact versions for the `packages` of the app and its layers."""


class ServerImportResult(Stored):
    """What importing the subject in Node did."""

    error: str | None = None
    specifier: str = ""
    """The last that was imported."""
    line: str = ""
    """`file:line` where it threw."""
    replaced: tuple[str, ...] = ()
    added: tuple[str, ...] = ()


class PackageCheck(Stored):
    """What one tool said of the subject's packages."""

    name: Literal["types-bundler", "types-nodenext", "publint", "attw"]
    problems: tuple[str, ...] = ()
    measured: bool = True
    """False where no package has what the tool looks at."""

    @property
    def is_judged(self) -> bool:
        """publint and attw also warn of ways to import that the package may never have meant to support."""
        return self.measured and self.name.startswith("types-")


class BuilderInfo(Stored):
    name: Literal["local", "container"]
    node: str
    image: str | None = None
    digest: str | None = None


class BuildRecord(JournalLine):
    kind: Literal["build"] = "build"
    app: str
    with_subject: bool
    with_empty_subject: bool = False
    key: str
    builder: BuilderInfo
    failure: Literal["build", "environment"] | None = None
    """`build` when the build command itself failed twice; `environment` for an install, the disk or the engine."""
    log: str = ""
    """The cause and the end of the log, after a failure."""
    server_import: ServerImportResult | None = None
    package_checks: tuple[PackageCheck, ...] = ()
