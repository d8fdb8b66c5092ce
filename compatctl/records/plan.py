"""plan.json: everything that a run was asked to do, frozen before its first trial."""

from pathlib import Path

from compatctl.records.base import Stored, StoredFile
from compatctl.records.provenance import ModelInfo, SubjectInfo
from compatctl.records.recording import Recording
from compatctl.values import Impact, JsonObject


class Sources(Stored):
    """Where the subject and the definitions come from. Each field is the flag of that name."""

    subject: str | None = None
    package: tuple[str, ...] = ()
    model: Path | None = None
    matrix: Path | None = None
    known: Path | None = None
    beside: tuple[str, ...] = ()

    def over(self, earlier: "Sources") -> "Sources":
        """Fills what was not given from an earlier run."""
        return earlier.model_copy(update={name: value for name, value in self if value})

    @property
    def flags(self) -> tuple[str, ...]:
        given = [(name, value if isinstance(value, tuple) else [value]) for name, value in self if value]
        return tuple(word for name, values in given for value in values for word in (f"--{name}", str(value)))


class Shard(Stored):
    index: int
    """From 1."""
    count: int
    groups: tuple[int, int] = (0, 0)
    """Its slice of the plan's groups, frozen so that later estimates of their durations cannot move it."""


class SecretsFile(StoredFile):
    key: str = ""
    """What the masks in the run's records were made with."""
    secrets: dict[str, str] = {}
    """By the mask that plan.json has for each."""
    recording: Recording | None = None


class PlanFile(StoredFile):
    """Definitions are kept in the keys that users write, which every later release reads."""

    compatctl: str
    rules: int
    measurement: str | None = None
    selection: JsonObject
    subject: JsonObject
    subject_info: SubjectInfo
    beside: dict[str, JsonObject] = {}
    model: ModelInfo | None = None
    apps: dict[str, JsonObject]
    scenarios: dict[str, JsonObject]
    known: tuple[JsonObject, ...] = ()
    fail_on: Impact = "edge"
    against_given: str | None = None
    against: JsonObject | None = None
    recorded: dict[str, JsonObject] = {}
    browsers: dict[str, str] = {}
    sources: Sources = Sources()
    subject_flags: tuple[str, ...] = ()
    shard: Shard | None = None
