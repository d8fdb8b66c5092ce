"""The files that a plan's trials run on."""

from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from compatctl.records.plan import Plan
from compatctl.records.provenance import BuildRecord

if TYPE_CHECKING:
    from compatctl.backend.cdn import Mount


class BuiltApp(BaseModel, frozen=True):
    record: BuildRecord
    folder: Path | None
    """None if the build failed."""


class Materials(BaseModel, frozen=True):
    builds: tuple[BuiltApp, ...]
    subject: Path
    """The subject's packed snapshot."""
    packages: Path | None
    """Its installed node_modules."""
    model: Path | None = None

    def build(self, app: str, with_subject: bool) -> BuiltApp:
        return next(b for b in self.builds if (b.record.app, b.record.with_subject) == (app, with_subject))

    def cdn_mounts(self, plan: Plan) -> list["Mount"]:
        from compatctl.backend.cdn import Mount  # aiohttp is slow to import, and `build` needs no server

        subject, packages = plan.subject, self.packages
        mounts = [Mount(cdn.url, packages / cdn.package, cdn.main) for cdn in subject.cdn] if packages else []
        if subject.model and self.model:
            mounts.append(Mount(subject.model.url, self.model, inner=subject.model.folder))
        return mounts
