"""The files that trials run on."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import BaseModel

from compatctl.definitions.subject import IN_A_PACKAGE
from compatctl.plan.spec import BuildSpec
from compatctl.records.provenance import BuildRecord


@dataclass(frozen=True)
class Mount:
    url: str
    """A package's address. Any @version may follow it."""
    folder: Path
    main: str | None = None
    inner: str = ""
    """The part of the package that `folder` stands for."""

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""


class BuiltApp(BaseModel, frozen=True):
    spec: BuildSpec
    record: BuildRecord
    folder: Path | None
    """None if the build failed."""


class SubjectFiles(BaseModel, frozen=True):
    snapshot: Path
    mounts: tuple[Mount, ...] = ()
    """Its packages at a CDN's addresses, and then its model."""
    model_host: str = ""
    """The script that loads its model for many trials."""
    modules: Path | None = None
    """Its installed packages, if a public file lies in one."""

    def public_file(self, name: str) -> Path:
        if self.modules and name.startswith(IN_A_PACKAGE):
            return self.modules / name.removeprefix(IN_A_PACKAGE)
        return self.snapshot / name


class SiteFiles(BaseModel, frozen=True):
    """What a real app needs of this machine."""

    recording: Path
    folders: dict[str, Path] = {}
    """By origin."""
    suite: Path | None = None
    suite_environment: dict[str, str] | None = None
    """What the suite's global setup has set, once that has run."""
    reset: str | None = None
    home: Path = Path()
    """Where its commands run."""
    reaches_server: bool = True
    scratch: Path = Path()

    def taken(self, flow: str) -> Path:
        """Where a worker leaves one visit's recording."""
        return self.scratch / f"taken-{flow}.json"


class Materials(BaseModel, frozen=True):
    builds: tuple[BuiltApp, ...] = ()
    subjects: dict[str, SubjectFiles] = {}
    """By hash."""
    sites: dict[str, SiteFiles] = {}
    """By real app."""
    roles_script: str = ""
    """Gives the page's scripts each element's role and accessible name."""

    def build(self, spec: BuildSpec) -> BuiltApp:
        return next(build for build in self.builds if build.spec == spec)

    @property
    def mounts(self) -> list[Mount]:
        return [mount for subject in self.subjects.values() for mount in subject.mounts]
