"""What every builder offers: throwaway folders in which commands run."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Protocol

from compatctl.errors import UsageError
from compatctl.records.provenance import BuilderInfo

OnLog = Callable[[str], None]
NPM_TIMEOUT_S = 900
QUIET_TOOLS = {
    "NO_COLOR": "1",
    "npm_config_audit": "false",
    "npm_config_fund": "false",
    "npm_config_update_notifier": "false",
}


def ignore_log(line: str) -> None:
    """For commands whose output matters only once they fail."""


class BuilderError(UsageError):
    """Trouble with an install, the disk or the engine. It says nothing about the subject's behaviour."""


class StoppedError(BuilderError):
    def __init__(self) -> None:
        super().__init__("The build was stopped. Run the command again.")


@dataclass(frozen=True)
class Finished:
    code: int | None
    """None when the deadline ended the command."""
    log: str
    """The end of its output and error streams."""

    @property
    def ok(self) -> bool:
        return self.code == 0


class Workspace(Protocol):
    """Paths given as strings are relative to the workspace's root."""

    root: str

    def put(self, source: Path, at: str) -> None:
        """Copies in a file, or a folder's content."""

    def take(self, at: str, target: Path) -> None:
        """Brings a file or folder out to a new path. It may be gone from the workspace afterwards."""

    def run(
        self,
        command: Sequence[str],
        *,
        cwd: str = ".",
        env: Mapping[str, str] | None = None,
        timeout_s: float = NPM_TIMEOUT_S,
        on_log: OnLog = ignore_log,
    ) -> Finished: ...


class Builder(Protocol):
    info: BuilderInfo
    platform: str
    """Where its commands run, in Node's words, such as linux-x64."""
    stopped: Event

    def workspace(self) -> AbstractContextManager[Workspace]: ...

    def stop(self) -> None:
        """Ends all running commands at once and refuses new ones. Any thread may call it."""


def builder_identity(builder: Builder) -> list[str | None]:
    """What a cache key needs of a builder."""
    return [builder.info.name, builder.info.node, builder.info.digest, builder.platform]
